summary: Run a command again and again.
traits: readonly
syntax: ordered
plain: -n --interval SECONDS, -d --differences[=PERMANENT], -t --no-title, -c --color, -g --chgexit, -e --errexit,
  -b --beep, -p --precise, -x --exec
operands:
  COMMAND...: shell unless exec; command if exec
