summary: Sort lines of text.
contained: true
traits: readonly idempotent
does: prints input unless file files0_from debug
plain: >-
  -r --reverse, -n --numeric-sort, -u --unique, -t --field-separator CHARACTER,
  -f --ignore-case, -h --human-numeric-sort, -V --version-sort, -b --ignore-leading-blanks,
  -d --dictionary-order, -g --general-numeric-sort, -i --ignore-nonprinting, -M --month-sort,
  -R --random-sort, --sort HOW, -c, -C, --check[=HOW], -m --merge, -s --stable, --debug,
  -S --buffer-size SIZE, -z --zero-terminated, --parallel N, --batch-size N
flags:
  -k --key KEY: repeats
  -o --output FILE: write
  -T --temporary-directory FOLDER: write
  --random-source FILE: read
  --files0-from FILE: read; read unknown
  --compress-program PROGRAM: run bare
operands:
  "[FILE...]": read
