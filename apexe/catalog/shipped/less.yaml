summary: Page through files.
traits: readonly idempotent
plain: -N --LINE-NUMBERS, -S --chop-long-lines, -R --RAW-CONTROL-CHARS, -r, -F --quit-if-one-screen,
  -X --no-init, -i --ignore-case, -I, -n, -e, -E, -f --force, -s, -M, -m, -p --pattern TEXT, -x --tabs LIST
flags:
  -o --log-file FILE: write
  -O --LOG-FILE FILE: write
operands:
  "[FILE...]": read skip=+*; code match=+*[!0-9FG]*
