summary: Show a manual page.
traits: readonly idempotent
plain: -k --apropos, -f --whatis, -w --where --path, -a --all, -s -S --sections LIST
flags:
  -P --pager COMMAND: shell
  -l --local-file: repeats
operands:
  PAGE...: read match=*/*; read if local_file
