summary: List block devices.
traits: readonly
plain: -a --all, -f --fs, -l --list, -o --output COLUMNS, -J --json, -p --paths, -d --nodeps, -n --noheadings, -b --bytes
operands:
  "[DEVICE...]": path
