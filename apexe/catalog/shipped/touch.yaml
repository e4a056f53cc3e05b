summary: Make empty files, or update their times.
contained: true
traits: idempotent
plain: -a, -m, -c --no-create, -d --date TEXT, -t STAMP, -r --reference FILE, -h --no-dereference, -f, --time WORD
operands:
  FILE...: write
