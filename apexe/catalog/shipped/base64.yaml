summary: Encode or decode base64.
contained: true
traits: readonly idempotent
plain: -d -D --decode, -w --wrap N, -b N, --ignore-garbage, -i
flags:
  -o --output FILE: write
  --input FILE: read
operands:
  "[FILE...]": read
