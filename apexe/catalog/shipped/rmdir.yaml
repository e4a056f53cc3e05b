summary: Delete empty folders.
contained: true
traits: destructive
plain: -p --parents, -v --verbose, --ignore-fail-on-non-empty
operands:
  FOLDER...: delete; delete value={dir} if parents
