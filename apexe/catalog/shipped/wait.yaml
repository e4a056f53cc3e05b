summary: Wait for background commands.
traits: readonly
plain: -n, -f
operands:
  "[JOB...]":
