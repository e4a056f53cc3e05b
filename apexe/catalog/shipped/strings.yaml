summary: Print the text inside binary files.
traits: readonly idempotent
plain: -a --all, -n --bytes N, -NUM, -t --radix BASE, -e --encoding NAME, -f --print-file-name, -o, -d --data
operands:
  "[FILE...]": read; read after=@
