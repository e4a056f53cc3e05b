summary: Look a name up in the DNS.
traits: readonly open_world
syntax: unbundled
plain: -type -query TYPE
operands:
  NAME...: net
