summary: Print where programs are.
traits: readonly idempotent
plain: -a --all, -s
operands:
  NAME...:
