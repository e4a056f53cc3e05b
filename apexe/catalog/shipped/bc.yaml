summary: Calculate.
traits: readonly idempotent
plain: -l --mathlib, -q --quiet, -s --standard, -w --warn
operands:
  "[FILE...]": read
