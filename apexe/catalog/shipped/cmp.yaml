summary: Compare two files byte by byte.
contained: true
traits: readonly idempotent
plain: -s --quiet --silent, -l --verbose, -b --print-bytes, -n --bytes SIZE, -i --ignore-initial SIZE
operands:
  FILE...: read
