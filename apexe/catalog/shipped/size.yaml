summary: List the section sizes of object files.
traits: readonly idempotent
plain: -A, -B, -d, -o, -x, -t --totals, --format FORMAT
operands:
  "[FILE...]": read; read after=@; code match=@*
