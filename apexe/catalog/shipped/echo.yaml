summary: Print text.
contained: true
traits: readonly idempotent
syntax: ordered lenient no-separator exact
language: output.echo
plain: -n, -e, -E
operands:
  "[TEXT...]":
