summary: Write cached data to disk.
traits: readonly idempotent
plain: -d --data, -f --file-system
operands:
  "[FILE...]": path
