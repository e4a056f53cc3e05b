summary: Format Go.
traits: readonly idempotent
syntax: exact unbundled
plain: -l, -d, -s, -w, -e
operands:
  "[PATH...]": read; write if w
