summary: Print the last part of a path.
contained: true
traits: readonly idempotent
language: output.basename
plain: -a --multiple, -s --suffix SUFFIX, -z --zero
operands:
  NAME...:
