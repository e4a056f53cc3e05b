summary: Say what names are.
traits: readonly idempotent
plain: -a, -t, -p, -P, -f
operands:
  NAME...:
