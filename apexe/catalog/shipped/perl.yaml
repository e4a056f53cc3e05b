summary: The Perl interpreter.
syntax: ordered exact
language: launchers.interpreter
does: project
plain: -n, -p, -a, -l, -w, -W, -T, -s, -0[N], -F[PATTERN], -i[SUFFIX], -I FOLDER
flags:
  -e -E CODE: code
  -M -m MODULE: code
  -c: named check
  -v --version: about
operands:
  "[SCRIPT]": read; absent if e
  "[ARGUMENT...]": read if n p; write if i
