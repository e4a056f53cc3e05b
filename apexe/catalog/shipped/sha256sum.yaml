summary: Print or check checksums.
contained: true
traits: readonly idempotent
plain: -b --binary, -t --text, --tag, -z --zero, --quiet, --status, --strict, -w --warn, --ignore-missing,
  -a --algorithm NAME, -l --length N, -q, -r, --untagged
flags:
  -c --check: read unknown
operands:
  "[FILE...]": read
