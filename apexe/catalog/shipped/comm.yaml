summary: Compare two sorted files line by line.
contained: true
traits: readonly idempotent
plain: -1, -2, -3, -i, --check-order, --nocheck-order, --output-delimiter TEXT, --total, -z --zero-terminated
operands:
  FILE...: read
