summary: Run a command with another priority.
traits: readonly idempotent
syntax: ordered
plain: -n --adjustment N, -NUM
operands:
  "[COMMAND...]": command
