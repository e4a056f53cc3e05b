summary: List open files.
traits: readonly
does: prints number if t
plain: -i[ADDRESS], -n, -P, -t, -p LIST, -u USER, -c NAME, -a, -s[STATE], -d LIST, -w
operands:
  "[PATH...]": path
