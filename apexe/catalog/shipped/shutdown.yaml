summary: Stop or restart the machine.
traits: destructive
does: write value=/run/systemd/shutdown
plain: -h, -r --reboot, -P --poweroff, -H --halt, -c, -f --force
operands:
  "[WHEN...]":
