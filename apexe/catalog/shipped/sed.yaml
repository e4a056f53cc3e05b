summary: Edit text with a script.
contained: true
traits: readonly idempotent
language: sed
plain: -n --quiet --silent, -E -r --regexp-extended, -s --separate, -u --unbuffered, -z --null-data, -a,
  -l --line-length N, --posix, --debug, --sandbox, --follow-symlinks, -i -I --in-place[=SUFFIX]
flags:
  -e --expression SCRIPT: repeats
  -f --file FILE: read; code; named script_file
operands:
  SCRIPT: absent if expression script_file
  "[FILE...]": read; write if in_place; not idempotent if in_place
