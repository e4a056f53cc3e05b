summary: Run a command and not a function, or say what a name is.
traits: readonly idempotent
syntax: ordered
plain: -p, -v, -V
operands:
  "[COMMAND...]": command unless v V
