summary: Print resolved paths.
contained: true
traits: readonly idempotent
language: output.realpath
plain: -e --canonicalize-existing, -m --canonicalize-missing, -L --logical, -P --physical, -q --quiet,
  -s --strip --no-symlinks, --relative-to FOLDER, --relative-base FOLDER, -z --zero
operands:
  PATH...: path
