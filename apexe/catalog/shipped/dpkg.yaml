summary: Inspect and install system packages.
does: is readonly if list listfiles status search print_architecture
plain: -l --list, -L --listfiles, -s --status, -S --search, --print-architecture
flags:
  -i --install: code; write value=/var/lib/dpkg
  -r --remove -P --purge: escalates; write value=/var/lib/dpkg
operands:
  "[PACKAGE...]":
