summary: PowerShell, whose language apexe does not read.
syntax: ordered unbundled lenient
language: launchers.foreign
operands:
  "[ARGUMENT...]":
