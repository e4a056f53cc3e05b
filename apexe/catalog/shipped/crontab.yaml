summary: Show or set scheduled commands.
does: is readonly if l; write value=/var/spool/cron unless l
plain: -l, -e, -i, -u USER
flags:
  -r: escalates
operands:
  "[FILE]": read
