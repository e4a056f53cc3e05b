summary: Print a user's groups.
traits: readonly idempotent
operands:
  "[USER...]":
