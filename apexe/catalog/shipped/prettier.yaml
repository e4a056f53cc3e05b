summary: Format source files.
syntax: exact
does: project
plain: -c --check, -w --write, -l --list-different, --log-level LEVEL, -u --ignore-unknown, --cache, --parser NAME
flags:
  --config FILE: read
  --plugin MODULE: code
operands:
  "[PATH...]": read; write if write
