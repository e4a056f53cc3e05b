summary: Run a command on chosen processors.
traits: readonly idempotent
syntax: ordered
plain: -c --cpu-list, -a --all-tasks
operands:
  PROCESSORS:
  COMMAND...: command
