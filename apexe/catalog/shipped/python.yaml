summary: The Python interpreter.
syntax: ordered exact
does: project
plain: -B, -b, -d, -E, -I, -i, -O, -P, -q, -R, -s, -S, -u, -v, -x, -W FILTER, -X OPTION
flags:
  -c CODE: code; last
  -m MODULE: module; last
  -V --version: about
  -h --help: about
operands:
  "[SCRIPT]": read; absent if c m
  "[ARGUMENT...]":
