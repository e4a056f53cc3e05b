summary: Python's module that formats JSON.
traits: readonly idempotent
plain: --sort-keys, --indent N, --compact, --json-lines, --no-ensure-ascii, --tab
operands:
  "[INPUT]": read
  "[OUTPUT]": write
