summary: Print files in hexadecimal.
contained: true
traits: readonly idempotent
plain: -C --canonical, -b, -c, -d, -o, -x, -v --no-squeezing, -n --length SIZE, -s --skip OFFSET, -e --format FORMAT
flags:
  -f --format-file FILE: read
operands:
  "[FILE...]": read
