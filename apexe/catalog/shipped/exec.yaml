summary: Replace the shell with a command.
traits: readonly idempotent
syntax: ordered
plain: -c, -l
flags:
  -a NAME: code
operands:
  "[COMMAND...]": command
