summary: Print the system's log.
traits: readonly
plain: -u --unit NAME, -n --lines[=N], -f --follow, -e --pager-end, -x --catalog, -b --boot[=ID], -k --dmesg, -r --reverse,
  -p --priority LEVEL, -S --since TIME, -U --until TIME, -o --output FORMAT, -g --grep PATTERN, --no-pager, --user
does: read value=/var/log/journal
operands:
  "[MATCH...]":
