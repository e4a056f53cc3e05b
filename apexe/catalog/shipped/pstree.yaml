summary: List processes as a tree.
traits: readonly
plain: -a --arguments, -p --show-pids, -s --show-parents, -u, -l --long, -h, -n, -A, -g, -c
operands:
  "[SELECTION]":
