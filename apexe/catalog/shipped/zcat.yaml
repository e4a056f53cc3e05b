summary: Print compressed files.
traits: readonly idempotent
plain: -f --force, -q --quiet
operands:
  "[FILE...]": read
