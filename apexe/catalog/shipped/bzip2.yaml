summary: Compress files.
does: is readonly if stdout test
plain: -c --stdout, -d --decompress, -z --compress, -k --keep, -f --force, -q --quiet, -v --verbose, -t --test, -NUM, --best, --fast
operands:
  "[FILE...]":
    - read; delete unless stdout keep test
    - write value={}.bz2 unless stdout decompress test
    - write value={stem} if decompress unless stdout test
