summary: Change the mode of files.
contained: true
traits: idempotent
syntax: lenient
plain: -R --recursive, -v --verbose, -c --changes, -f --silent --quiet, -h, --preserve-root,
  --no-preserve-root, --reference FILE
operands:
  MODE: absent if reference
  FILE...: write tree if recursive
