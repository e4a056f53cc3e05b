summary: Wrap long lines.
traits: readonly idempotent
plain: -b --bytes, -s --spaces, -w --width N, -NUM
operands:
  "[FILE...]": read
