summary: Lay text out in columns.
contained: true
traits: readonly idempotent
plain: -t --table, -s --separator TEXT, -o --output-separator TEXT, -c --output-width N, -x --fillrows,
  -n, -e, -N --table-columns NAMES, -R --table-right COLUMNS, -J --json, -L --keep-empty-lines
operands:
  "[FILE...]": read
