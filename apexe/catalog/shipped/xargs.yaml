summary: Run a command with arguments from its input.
traits: readonly idempotent
syntax: ordered
language: launchers.xargs
plain: -0 --null, -d --delimiter CHARACTER, -I TEXT, -J TEXT, -i --replace[=TEXT], -n --max-args N, -L N,
  -l --max-lines[=N], -P --max-procs N, -r --no-run-if-empty, -t --verbose, -p --interactive, -x --exit,
  -s --max-chars N, -E TEXT, -e --eof[=TEXT], -o --open-tty, -R N, -S N, --show-limits
flags:
  -a --arg-file FILE: read
operands:
  "[COMMAND...]":
