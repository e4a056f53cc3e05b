summary: Print files, last line first.
contained: true
traits: readonly idempotent
does: prints input unless file separator
plain: -b --before, -r --regex, -s --separator TEXT
operands:
  "[FILE...]": read
