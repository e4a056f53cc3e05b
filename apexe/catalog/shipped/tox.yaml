summary: Run a project's tests in several environments.
syntax: exact
language: launchers.tox
does: project
plain: -e NAMES, -p, -r --recreate, -q, -v, -l
flags:
  -x --override SETTING: code
  -c --conf FILE: read
operands:
  "[ARGUMENT...]":
