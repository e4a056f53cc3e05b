summary: Make named pipes.
contained: true
plain: -m --mode MODE
operands:
  FILE...: write
