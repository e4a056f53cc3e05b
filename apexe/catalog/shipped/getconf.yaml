summary: Print a system limit.
traits: readonly idempotent
does: prints name unless a name=*PATH*|*DIR*
plain: -a
operands:
  "[NAME...]":
