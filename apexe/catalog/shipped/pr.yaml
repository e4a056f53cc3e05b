summary: Lay text out in pages.
contained: true
traits: readonly idempotent
plain: -t --omit-header, -T --omit-pagination, -m --merge, -a --across, -l --length N, -w --width N,
  -h --header TEXT, -NUM, --columns N, -s[CHARACTER], -n[FORMAT], -o --indent N, -d --double-space
operands:
  "[FILE...]": read
