summary: Sort pairs into a topological order.
traits: readonly idempotent
operands:
  "[FILE]": read
