summary: Install Ruby gems.
syntax: exact
subcommands:
  install update: {does: project; net unknown, plain: "-v --version VERSION, -N --no-document", operands: {"[GEM...]": }}
  push: {does: net unknown, operands: {FILE: read}}
  list: {traits: readonly, operands: {"[PATTERN]": }}
