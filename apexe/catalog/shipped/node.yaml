summary: The Node.js interpreter.
syntax: ordered exact
language: launchers.interpreter
does: project
plain: --test, -c --check, --watch, --no-warnings, --trace-warnings, --enable-source-maps, --max-old-space-size N,
  --experimental-strip-types, --experimental-vm-modules, --input-type TYPE, --test-name-pattern PATTERN, --run NAME
flags:
  -e --eval CODE: code
  -p --print CODE: code
  -r --require MODULE: code
  --import MODULE: code
  --loader --experimental-loader MODULE: code
  --env-file FILE: read
  -v --version: about
operands:
  "[SCRIPT]": read; absent if eval print
  "[ARGUMENT...]":
