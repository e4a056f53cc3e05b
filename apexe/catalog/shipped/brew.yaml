summary: Install packages with Homebrew.
syntax: exact
flags:
  --prefix: about
subcommands:
  install upgrade reinstall update tap: {does: code; net unknown; write value=/usr/local, plain: "--cask, -f --force", operands: {"[NAME...]": }}
  uninstall remove cleanup: {traits: destructive, does: write value=/usr/local, operands: {"[NAME...]": }}
  list ls: {traits: readonly, plain: "--versions, --cask", operands: {"[NAME...]": }}
  info search outdated: {traits: readonly, does: net unknown, operands: {"[NAME...]": }}
