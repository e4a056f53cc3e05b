summary: Control system services.
syntax: inherits
plain: --user, --system, --no-pager, -l --full, -a --all, -q --quiet, -t --type TYPE, --state STATE, --now,
  --failed, -p --property NAME, -n --lines N, -f --force
subcommands:
  status: &shows {traits: readonly, operands: {"[UNIT...]": }}
  show: *shows
  cat: *shows
  is-active: *shows
  is-enabled: *shows
  list-units: *shows
  list-unit-files: *shows
  list-timers: *shows
  start: &changes {does: code, operands: {"[UNIT...]": target}}
  restart: *changes
  reload: *changes
  enable: *changes
  daemon-reload: *changes
  stop: &stops {traits: destructive, does: code, operands: {"[UNIT...]": target}}
  disable: *stops
  mask: *stops
  reboot: *stops
  poweroff: *stops
