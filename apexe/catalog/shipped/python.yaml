summary: The Python interpreter.
syntax: ordered exact
language: launchers.interpreter
does: project
plain: -B, -b, -d, -E, -I, -O, -P, -q, -R, -s, -S, -u, -v, -x, -W FILTER, -X OPTION
flags:
  -c CODE: code; last
  -m MODULE: module; last
  -i: code
  -V --version: about
  -h --help: about
operands:
  "[SCRIPT]": read; absent if c m
  "[ARGUMENT...]":
