summary: Print formatted text.
contained: true
traits: readonly idempotent
syntax: ordered lenient exact
language: output.printf
plain: -v NAME
operands:
  "[TEXT...]":
