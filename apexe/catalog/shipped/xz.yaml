summary: Compress files.
like: bzip2
plain: -T --threads N, -e --extreme
operands:
  "[FILE...]":
    - read; delete unless stdout keep test
    - write value={}.xz unless stdout decompress test
    - write value={stem} if decompress unless stdout test
