summary: Make named pipes.
plain: -m --mode MODE
operands:
  FILE...: write
