summary: Look names up in the file database.
traits: readonly idempotent
plain: -i --ignore-case, -r --regexp PATTERN, --regex, -b --basename, -c --count, -l -n --limit N, -e --existing, -0 --null
operands:
  "[PATTERN...]":
