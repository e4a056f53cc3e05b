summary: Print a line for ever.
contained: true
traits: readonly idempotent
syntax: lenient
operands:
  "[TEXT...]":
