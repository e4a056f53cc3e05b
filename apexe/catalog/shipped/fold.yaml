summary: Wrap long lines.
contained: true
traits: readonly idempotent
plain: -b --bytes, -s --spaces, -w --width N, -NUM
operands:
  "[FILE...]": read
