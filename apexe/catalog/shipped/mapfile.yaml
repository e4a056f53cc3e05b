summary: Read lines into an array.
traits: readonly
plain: -t, -d CHARACTER, -n N, -s N, -u N, -O N, -c N
flags:
  -C COMMAND: code
operands:
  "[NAME]":
