summary: Copy bytes.
traits: readonly
operands:
  "[SETTING...]": read after=if=; write after=of=
