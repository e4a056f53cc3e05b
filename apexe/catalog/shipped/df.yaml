summary: Print the free space of file systems.
contained: true
traits: readonly idempotent
plain: -h --human-readable, -H --si, -k, -m, -g, -i --inodes, -T --print-type, -P --portability, -a --all,
  -l --local, -t --type TYPE, -x --exclude-type TYPE, -B --block-size SIZE, --total, --output[=FIELDS]
operands:
  "[PATH...]": path
