summary: Format Python.
traits: readonly idempotent
syntax: exact
plain: --check, --diff, -q --quiet, -v --verbose, -l --line-length N, -t --target-version VERSION, -S, --fast, --exclude PATTERN, --color
flags:
  --config FILE: read
operands:
  "[PATH...]": read; write stream unless check diff
