summary: Delete one file.
traits: destructive
operands:
  FILE: delete
