summary: Evaluate an expression.
traits: readonly idempotent
syntax: ordered lenient
operands:
  "[WORD...]":
