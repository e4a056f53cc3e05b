summary: Reverse each line.
traits: readonly idempotent
operands:
  "[FILE...]": read
