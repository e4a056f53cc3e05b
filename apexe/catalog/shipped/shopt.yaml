summary: Show or set the shell's options.
traits: readonly idempotent
plain: -s, -u, -p, -q, -o
operands:
  "[NAME...]":
