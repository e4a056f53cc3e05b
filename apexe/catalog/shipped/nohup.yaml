summary: Run a command that outlives its terminal.
traits: readonly idempotent
syntax: ordered
operands:
  COMMAND...: command
