summary: Test files and compare values.
contained: true
traits: readonly idempotent
syntax: ordered lenient no-separator exact
operands:
  "[WORD...]":
