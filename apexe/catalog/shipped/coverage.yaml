summary: Measure which Python lines run.
syntax: exact
does: project
subcommands:
  run:
    syntax: ordered
    plain: -a --append, --branch, --source PATHS, -p --parallel-mode
    flags: {-m MODULE: module; last}
    operands: {"[SCRIPT]": read; absent if m, "[ARGUMENT...]": }
  report: {plain: "-m --show-missing, --fail-under N, --skip-covered, --include GLOB, --omit GLOB"}
  html: {flags: {-d --directory FOLDER: write default=htmlcov}}
  xml: {flags: {-o FILE: write default=coverage.xml}}
  combine:
  erase:
