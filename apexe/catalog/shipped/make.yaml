summary: Build a project's targets.
language: launchers.make
does: project
plain: -j --jobs[=N], -k --keep-going, -s --silent --quiet, -n --dry-run --just-print, -B --always-make, -i --ignore-errors,
  -w --print-directory, --no-print-directory, -l --load-average[=N], -q --question, -p --print-data-base, -d, --debug[=HOW],
  -r --no-builtin-rules, -O --output-sync[=HOW], --trace
flags:
  -C --directory FOLDER: chdir; read value=.
  -f --file --makefile FILE: read; code match=-|/dev/*|/proc/*
  -I --include-dir FOLDER: list
  -E --eval TEXT: code
  -e --environment-overrides: code
  -v --version: about
operands:
  "[TARGET...]": assign; target skip=*=*
