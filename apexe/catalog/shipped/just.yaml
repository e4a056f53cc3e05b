summary: Run a project's recipes.
syntax: exact ordered
does: project
plain: -l --list, -n --dry-run, -q --quiet, --summary
flags:
  -f --justfile FILE: read; code match=-|/dev/*
  -c --command PROGRAM: code
  --shell PROGRAM: code
operands:
  "[RECIPE...]": code match=*=*
