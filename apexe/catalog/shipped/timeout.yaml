summary: Run a command with a time limit.
contained: true
traits: readonly idempotent
syntax: ordered
plain: -s --signal SIGNAL, -k --kill-after TIME, -p --preserve-status, -f --foreground, -v --verbose
operands:
  DURATION:
  COMMAND...: command
