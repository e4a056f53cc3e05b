summary: Lint shell scripts.
traits: readonly idempotent
plain: -s --shell NAME, -e --exclude CODES, -f --format FORMAT, -S --severity LEVEL, -x --external-sources
operands:
  FILE...: read
