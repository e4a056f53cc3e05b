summary: Print environment variables.
traits: readonly idempotent
does: reveals unknown unless name
plain: -0 --null
operands:
  "[NAME...]": reveals
