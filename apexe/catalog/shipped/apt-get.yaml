summary: Install system packages.
syntax: inherits
plain: -y --yes --assume-yes, -q --quiet, --no-install-recommends, -f --fix-broken, --installed, --upgradable
flags:
  -o --option SETTING: code
shared:
  - &changes {does: code; net unknown; write value=/var/lib/dpkg, operands: {"[PACKAGE...]": }}
subcommands:
  install add reinstall: *changes
  update: *changes
  upgrade dist-upgrade full-upgrade: *changes
  remove purge autoremove del erase: {traits: destructive, does: code; write value=/var/lib/dpkg, operands: {"[PACKAGE...]": }}
  list search show policy info: {traits: readonly, operands: {"[PACKAGE...]": }}
