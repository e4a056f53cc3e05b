summary: Look a name up in the DNS.
traits: readonly open_world
plain: -t TYPE, -a, -v, -4, -6, -W SECONDS
operands:
  NAME...: net
