summary: Test files and compare values.
traits: readonly idempotent
syntax: ordered lenient no-separator exact
operands:
  "[WORD...]":
