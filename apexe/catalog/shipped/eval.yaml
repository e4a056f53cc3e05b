summary: Run text as a command.
traits: readonly idempotent
syntax: ordered lenient
operands:
  "[TEXT...]":
