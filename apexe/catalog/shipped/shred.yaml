summary: Overwrite files so that they cannot be recovered.
traits: destructive
plain: -f --force, -n --iterations N, -s --size SIZE, -v --verbose, -x --exact, -z --zero, -u, --remove[=HOW]
flags:
  --random-source FILE: read
operands:
  FILE...: write; delete if u remove
