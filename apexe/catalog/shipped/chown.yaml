summary: Change the owner of files.
traits: idempotent
plain: -R --recursive, -v --verbose, -c --changes, -f --silent --quiet, -h --no-dereference, -H, -P,
  --dereference, --from OWNER, --preserve-root, --no-preserve-root, --reference FILE
flags:
  -L: follows
operands:
  OWNER: absent if reference
  FILE...: write tree if recursive
