summary: Wait.
contained: true
traits: readonly idempotent
operands:
  TIME...:
