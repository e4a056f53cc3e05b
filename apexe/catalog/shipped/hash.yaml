summary: Remember or forget where programs are.
traits: readonly idempotent
plain: -r, -t, -l, -d
flags:
  -p PATH: code
operands:
  "[NAME...]":
