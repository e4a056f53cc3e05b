summary: Reverse each line.
contained: true
traits: readonly idempotent
operands:
  "[FILE...]": read
