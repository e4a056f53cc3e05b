summary: Print compressed files.
contained: true
traits: readonly idempotent
plain: -f --force, -q --quiet
operands:
  "[FILE...]": read
