summary: Turn tabs into spaces.
traits: readonly idempotent
plain: -t --tabs LIST, -i --initial, -NUM
operands:
  "[FILE...]": read
