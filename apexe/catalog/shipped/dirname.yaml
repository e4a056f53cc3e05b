summary: Print a path's folder.
contained: true
traits: readonly idempotent
language: output.dirname
plain: -z --zero
operands:
  NAME...:
