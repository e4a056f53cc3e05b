summary: Convert text between encodings.
traits: readonly idempotent
plain: -f --from-code NAME, -t --to-code NAME, -c, -s --silent, -l --list
flags:
  -o --output FILE: write
operands:
  "[FILE...]": read
