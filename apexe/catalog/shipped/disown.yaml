summary: Let background commands outlive the shell.
traits: readonly
plain: -a, -h, -r
operands:
  "[JOB...]":
