summary: List background commands.
traits: readonly
does: prints number if p
plain: -l, -p, -r, -s, -n
operands:
  "[JOB...]":
