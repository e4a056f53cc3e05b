summary: Evaluate an expression.
contained: true
traits: readonly idempotent
syntax: ordered lenient
operands:
  "[WORD...]":
