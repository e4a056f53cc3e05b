summary: Print where a link points.
contained: true
traits: readonly idempotent
language: output.realpath
plain: -f --canonicalize, -e --canonicalize-existing, -m --canonicalize-missing, -n --no-newline,
  -q --quiet, -s --silent, -v --verbose, -z --zero
operands:
  PATH...: path
