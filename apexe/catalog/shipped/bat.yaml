summary: Print files with syntax colours.
traits: readonly idempotent
syntax: exact
plain: -p --plain, -n --number, -A --show-all, -l --language NAME, -r --line-range RANGE, --style PARTS,
  --color WHEN, --paging WHEN, -P --no-paging, --theme NAME, --wrap MODE, -H --highlight-line RANGE
flags:
  --pager COMMAND: shell
operands:
  "[FILE...]": read
