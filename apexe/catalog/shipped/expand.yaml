summary: Turn tabs into spaces.
contained: true
traits: readonly idempotent
plain: -t --tabs LIST, -i --initial, -NUM
operands:
  "[FILE...]": read
