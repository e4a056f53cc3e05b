summary: Convert numbers to and from units.
traits: readonly idempotent
plain: --to UNIT, --from UNIT, --suffix TEXT, --field FIELDS, --format FORMAT, --padding N, --header[=N], -d --delimiter TEXT
operands:
  "[NUMBER...]":
