summary: Remove variables or functions.
traits: readonly idempotent
plain: -v, -f, -n
operands:
  "[NAME...]":
