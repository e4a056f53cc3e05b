summary: Manage environments and their packages.
syntax: exact
shared:
  - &plain -n --name NAME, -y --yes, -q --quiet, -c --channel NAME, --json
subcommands:
  run: {syntax: ordered, does: project, plain: [*plain, --no-capture-output], operands: {COMMAND...: command}}
  install create update: {does: project; net unknown, plain: *plain, operands: {"[PACKAGE...]": }}
  remove uninstall: {traits: destructive, does: project, plain: [*plain, --all], operands: {"[PACKAGE...]": }}
  list info: {traits: readonly, plain: *plain, operands: {"[PATTERN]": }}
