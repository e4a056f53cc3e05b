summary: Make a hex dump, or reverse one.
contained: true
traits: readonly idempotent
syntax: exact
plain: -p -ps -plain, -r -revert, -i -include, -b -bits, -u, -a, -e, -c -cols N, -g -groupsize N,
  -l -len SIZE, -s -seek OFFSET
operands:
  "[INPUT]": read
  "[OUTPUT]": write stream
