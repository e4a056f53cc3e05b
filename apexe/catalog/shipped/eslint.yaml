summary: Lint JavaScript.
syntax: exact
does: project
plain: --fix, --quiet, --ext LIST, --max-warnings N, --cache, --no-color, --no-warn-ignored, --rule RULE
flags:
  -c --config FILE: read
  -f --format FORMAT: code match=*/*
  -o --output-file FILE: write
operands:
  "[PATH...]": read; write if fix
