summary: Build a project's targets.
does: project
plain: -j N, -k N, -v --verbose, -n
flags:
  -C FOLDER: chdir; write value=.
operands:
  "[TARGET...]":
