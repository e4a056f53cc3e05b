summary: List a zip archive.
traits: readonly idempotent
plain: -1, -2, -l, -s, -m, -v, -h, -t
operands:
  ARCHIVE: read
  "[MEMBER...]":
