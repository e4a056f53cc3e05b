summary: Make folders.
contained: true
language: output.mkdir
plain: -p --parents, -m --mode MODE, -v --verbose, -Z, --context[=CONTEXT]
operands:
  FOLDER...: write
