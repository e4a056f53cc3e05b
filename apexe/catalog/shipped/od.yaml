summary: Print files in octal or another base.
contained: true
traits: readonly idempotent
plain: -A --address-radix BASE, -t --format TYPE, -j --skip-bytes SIZE, -N --read-bytes SIZE, -a, -b, -c,
  -d, -f, -h, -i, -l, -o, -s, -x, -v --output-duplicates, -w --width[=N], -S SIZE, --endian ORDER
operands:
  "[FILE...]": read
