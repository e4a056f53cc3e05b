summary: Show or set network interfaces.
traits: readonly
plain: -a, -s, -l
operands:
  "[INTERFACE]":
