summary: Make a file system, and lose what was there.
traits: destructive
plain: -t --type TYPE, -L LABEL, -F, -f, -q
operands:
  DEVICE...: write
