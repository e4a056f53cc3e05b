summary: Print a sequence of numbers.
contained: true
traits: readonly idempotent
syntax: lenient
language: output.seq
plain: -f --format FORMAT, -s --separator TEXT, -w --equal-width
operands:
  NUMBER...:
