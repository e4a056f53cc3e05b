summary: List sockets.
traits: readonly
plain: -t --tcp, -u --udp, -l --listening, -n --numeric, -p --processes, -a --all, -x --unix, -s --summary, -e, -o, -4, -6, -H
operands:
  "[FILTER...]":
