summary: Install and run Python programs.
syntax: exact
subcommands:
  list: {traits: readonly idempotent, plain: "--short, --json"}
  run: {syntax: ordered, does: project; net unknown, plain: --spec SPEC, operands: {COMMAND...: command}}
  install upgrade: {does: project; net unknown; write value=~/.local/bin, plain: -f --force, operands: {PACKAGE...: }}
  uninstall: {traits: destructive, does: write value=~/.local/bin, operands: {PACKAGE: }}
