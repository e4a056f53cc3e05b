summary: Print a line for ever.
traits: readonly idempotent
syntax: lenient
operands:
  "[TEXT...]":
