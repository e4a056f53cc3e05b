summary: List processes.
traits: readonly
syntax: lenient
language: processes.ps
plain: -e, -A, -a, -x, -f, -F, -l, -w, -H, -L, -T, -j, -m, -r, -c, -h, -u --user[=USER], -U USER, -p --pid LIST,
  --ppid LIST, -C NAME, -o --format FORMAT, -O FORMAT, -g GROUP, -t TERMINAL, --sort KEYS, --forest, --no-headers --no-heading
operands:
  "[SELECTION...]":
