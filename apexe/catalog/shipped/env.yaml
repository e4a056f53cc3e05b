summary: Print the environment, or run a command in a changed one.
contained: true
traits: readonly idempotent
syntax: ordered
language: launchers.env
plain: -i - --ignore-environment, -u --unset NAME, -0 --null, -v --debug, --block-signal[=SIGNAL],
  --default-signal[=SIGNAL], --ignore-signal[=SIGNAL], --list-signal-handling
flags:
  -C --chdir FOLDER: chdir
  -S --split-string TEXT: last
  -a --argv0 NAME: code
  -P PATH: code; named search_path
operands:
  "[COMMAND...]": command assigns unless split_string
