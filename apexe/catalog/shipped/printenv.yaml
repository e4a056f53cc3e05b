summary: Print environment variables.
traits: readonly idempotent
plain: -0 --null
operands:
  "[NAME...]":
