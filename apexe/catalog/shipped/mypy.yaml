summary: Check Python's types.
syntax: exact
does: project
plain: --strict, --ignore-missing-imports, --python-version VERSION, --pretty, --show-error-codes, --no-error-summary,
  --no-incremental, --check-untyped-defs, --follow-imports HOW, --exclude PATTERN, -p --package NAME, -m --module NAME
flags:
  --config-file FILE: read
  --cache-dir FOLDER: write
  --junit-xml FILE: write
  --python-executable PROGRAM: run
  --install-types: net unknown
  -V --version: about
operands:
  "[PATH...]": read
