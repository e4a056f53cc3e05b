summary: Print the size, mode and times of files.
contained: true
traits: readonly idempotent
plain: -c --format FORMAT, --printf FORMAT, -f --file-system, -L --dereference, -t --terse, -x, -s, -l, -n
operands:
  FILE...: path
