summary: Count lines, words and bytes.
contained: true
traits: readonly idempotent
does: prints number unless file files0_from
plain: -l --lines, -w --words, -c --bytes, -m --chars, -L --max-line-length, --total WHEN
flags:
  --files0-from FILE: read; read unknown
operands:
  "[FILE...]": read
