summary: Put lines in random order.
contained: true
traits: readonly
plain: -n --head-count N, -i --input-range RANGE, -e --echo, -r --repeat, -z --zero-terminated
flags:
  -o --output FILE: write
  --random-source FILE: read
operands:
  "[FILE...]": read unless echo
