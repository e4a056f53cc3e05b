summary: Print files one after another.
contained: true
traits: readonly idempotent
language: output.cat
plain: -n --number, -b --number-nonblank, -s --squeeze-blank, -A --show-all, -E --show-ends,
  -T --show-tabs, -v --show-nonprinting, -e, -t, -u, -l
operands:
  "[FILE...]": read
