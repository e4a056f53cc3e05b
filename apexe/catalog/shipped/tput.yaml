summary: Print a terminal capability.
traits: readonly idempotent
plain: -T TYPE
operands:
  WORD...:
