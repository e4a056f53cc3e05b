summary: Drop or count repeated lines.
contained: true
traits: readonly idempotent
does: prints input unless input count
plain: -c --count, -d --repeated, -D, --all-repeated[=HOW], -u --unique, -i --ignore-case,
  -f --skip-fields N, -s --skip-chars N, -w --check-chars N, -z --zero-terminated, --group[=HOW]
operands:
  "[INPUT]": read
  "[OUTPUT]": write stream
