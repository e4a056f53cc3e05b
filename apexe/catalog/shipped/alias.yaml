summary: Define aliases.
traits: readonly idempotent
plain: -p
operands:
  "[DEFINITION...]":
