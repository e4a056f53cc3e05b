summary: Delete files and folders.
contained: true
traits: destructive
plain: -r -R --recursive, -f --force, -i, -I, --interactive[=WHEN], -d --dir, -v --verbose, -P, -x,
  --one-file-system, --no-preserve-root, --preserve-root[=ALL]
operands:
  "[FILE...]": delete tree if recursive
