summary: Copy bytes.
contained: true
traits: readonly
operands:
  "[SETTING...]": read after=if=; write after=of=
