summary: Wait.
traits: readonly idempotent
operands:
  TIME...:
