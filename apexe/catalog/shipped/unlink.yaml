summary: Delete one file.
contained: true
traits: destructive
operands:
  FILE: delete
