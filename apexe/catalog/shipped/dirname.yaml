summary: Print a path's folder.
traits: readonly idempotent
language: output.dirname
plain: -z --zero
operands:
  NAME...:
