summary: Print the start of files.
contained: true
traits: readonly idempotent
does: prints input unless file bytes zero_terminated verbose
plain: -n --lines COUNT, -c --bytes COUNT, -NUM, -q --quiet --silent, -v --verbose, -z --zero-terminated
operands:
  "[FILE...]": read
