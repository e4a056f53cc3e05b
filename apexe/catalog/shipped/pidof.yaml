summary: Find processes by program.
traits: readonly
does: prints number
plain: -s, -x
operands:
  NAME...:
