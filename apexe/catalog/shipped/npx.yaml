summary: Run a package's program.
traits: readonly
syntax: exact ordered
language: launchers.npx
plain: -y --yes, --no, --no-install, --offline, -q --quiet, -p --package NAME
flags:
  -c --call TEXT: shell
operands:
  "[COMMAND...]":
