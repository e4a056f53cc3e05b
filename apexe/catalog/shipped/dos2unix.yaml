summary: Convert line endings.
traits: idempotent
plain: -k --keepdate, -q --quiet, -f --force, -v --verbose, -n --newfile, -o --oldfile
operands:
  "[FILE...]": edit
