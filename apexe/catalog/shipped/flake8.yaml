summary: Lint Python.
syntax: exact
does: project
plain: --max-line-length N, --select RULES, --ignore RULES, --extend-ignore RULES, --exclude GLOB, --count, --statistics, -q
flags:
  --config FILE: read
  --output-file FILE: write
operands:
  "[PATH...]": read
