summary: Run a script in this shell.
syntax: ordered
language: launchers.source
operands:
  SCRIPT:
  "[ARGUMENT...]":
