summary: The PHP interpreter.
syntax: ordered exact
language: launchers.interpreter
does: project
flags:
  -r CODE: code
  -d SETTING: code
  -l: named check
  -v --version: about
operands:
  "[SCRIPT]": read; absent if r
  "[ARGUMENT...]":
