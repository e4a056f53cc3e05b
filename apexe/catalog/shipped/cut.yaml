summary: Print parts of lines.
contained: true
traits: readonly idempotent
plain: -b --bytes LIST, -c --characters LIST, -f --fields LIST, -d --delimiter CHARACTER, -n, -w,
  -s --only-delimited, --complement, --output-delimiter TEXT, -z --zero-terminated
operands:
  "[FILE...]": read
