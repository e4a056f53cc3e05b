summary: Join files side by side.
contained: true
traits: readonly idempotent
plain: -d --delimiters LIST, -s --serial, -z --zero-terminated
operands:
  "[FILE...]": read
