summary: Record what a command prints.
does: code unless command
plain: -q --quiet, -a --append, -e --return, -f --flush
flags:
  -c --command TEXT: shell
operands:
  "[FILE]": write default=typescript
  "[WORD...]": command
