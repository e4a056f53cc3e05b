summary: Print a calendar.
traits: readonly
plain: -1, -3, -y, -j, -m, -h, -w, -M, -A N, -B N
operands:
  "[WHEN...]":
