summary: Join the lines of two files on a field.
contained: true
traits: readonly idempotent
plain: -a N, -v N, -e TEXT, -i --ignore-case, -j N, -1 N, -2 N, -o FORMAT, -t CHARACTER, --header,
  --check-order, --nocheck-order, -z --zero-terminated
operands:
  FILE...: read
