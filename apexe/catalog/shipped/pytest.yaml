summary: Run a project's Python tests.
syntax: exact
does: project
plain: -q --quiet, -v --verbose, -x --exitfirst, -s, -k EXPRESSION, -m EXPRESSION, -r LETTERS, -l --showlocals, -n --numprocesses N,
  --tb STYLE, --maxfail N, --lf --last-failed, --ff --failed-first, --sw --stepwise, --co --collect-only, --durations N,
  --no-header, --no-summary, --disable-warnings, -W --pythonwarnings FILTER, --capture HOW, --color WHEN, --timeout SECONDS,
  --cov[=SOURCE], --no-cov, --cov-fail-under N, --cov-branch, --deselect TEST, --ignore PATH, --strict-markers, --dist MODE,
  --doctest-modules, --log-level LEVEL, --log-cli-level LEVEL, --fixtures, --markers, --cache-clear, --rootdir FOLDER
flags:
  -p PLUGIN: code skip='no:*'
  -c --config-file FILE: read
  -o --override-ini SETTING: code skip=addopts=|log_*|cache_dir=/tmp/*
  --junitxml --junit-xml FILE: write
  --log-file FILE: write
  --cov-report TYPE: write past=':' skip=term*
  --basetemp FOLDER: delete tree; write; escalates
  --pdb: code
  --pastebin MODE: net unknown
operands:
  "[TEST...]": read upto='::' skip=@*; read after=@; code match=@*
