summary: Show network addresses and routes.
syntax: unbundled exact
plain: -4, -6, -o, -br -brief, -j -json, -s, -c
subcommands:
  address addr a: &shown
    traits: readonly
    subcommands:
      show list get s: {traits: readonly, operands: {"[FILTER...]": }}
  route r: *shown
  link l: *shown
