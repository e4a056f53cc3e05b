summary: Set the size of files.
contained: true
traits: destructive idempotent
plain: -s --size SIZE, -c --no-create, -o --io-blocks, -r --reference FILE
operands:
  FILE...: write
