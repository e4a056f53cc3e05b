summary: Manage a Ruby project's gems.
syntax: exact
subcommands:
  exec: {syntax: ordered, does: project, operands: {COMMAND...: command}}
  install update add: {does: project; net unknown, plain: "--quiet, -j --jobs N", operands: {"[GEM...]": }}
  list check: {traits: readonly, does: project}
