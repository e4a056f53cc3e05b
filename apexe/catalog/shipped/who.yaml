summary: List who is logged in.
traits: readonly
plain: -a --all, -b --boot, -H --heading, -m, -q --count, -u --users, -r --runlevel, -s, -T, -h
operands:
  "[WORD...]":
