summary: Run a command that outlives its terminal.
contained: true
traits: readonly idempotent
syntax: ordered
operands:
  COMMAND...: command
