summary: Read a line into variables.
traits: readonly
syntax: ordered
plain: -r, -s, -e, -a NAME, -d CHARACTER, -n N, -N N, -p TEXT, -t SECONDS, -u N, -i TEXT
operands:
  "[NAME...]":
