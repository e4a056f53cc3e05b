summary: Edit files.
does: code
plain: -R, -n, -e, -s, -E
flags:
  -c COMMAND: code
operands:
  "[FILE...]": edit skip=+*
