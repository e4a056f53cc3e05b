summary: Download and run a Python program.
syntax: exact ordered
does: project; net unknown
plain: --from PACKAGE, --with PACKAGE, -q --quiet, -p --python VERSION
operands:
  COMMAND...: command
