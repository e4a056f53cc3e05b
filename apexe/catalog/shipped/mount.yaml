summary: List or attach file systems.
traits: readonly
plain: -l, -v --verbose, -t --types LIST, -r --read-only, -w --rw, -B --bind, -n
flags:
  -a --all: write value=/etc/mtab
  -o --options LIST: write value=/etc/mtab
operands:
  "[PATH...]": write value=/etc/mtab
