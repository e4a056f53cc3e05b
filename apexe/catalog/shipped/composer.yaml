summary: Manage a PHP project's packages.
syntax: exact
subcommands:
  install update require remove: {does: project; net unknown, plain: "--dev, --no-dev, -n --no-interaction", operands: {"[PACKAGE...]": }}
  run-script run test: {does: project, operands: {"[ARGUMENT...]": }}
