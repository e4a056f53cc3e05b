summary: Signal processes by name.
traits: destructive
syntax: lenient
plain: -f --full, -x --exact, -n --newest, -o --oldest, -u --euid USER, -P --parent LIST, --signal SIGNAL, -NUM, -e --echo
operands:
  "[PATTERN...]":
