summary: Run a command while holding a lock.
traits: readonly
syntax: ordered
language: launchers.flock
plain: -n --nonblock --nb, -s --shared, -x -e --exclusive, -u --unlock, -w --timeout SECONDS, -o --close, -E N
operands:
  FILE: write skip=[0-9]|[0-9][0-9]|[0-9][0-9][0-9]
  "[COMMAND...]":
