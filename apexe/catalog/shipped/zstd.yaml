summary: Compress files.
like: xz
plain: --rm
flags:
  -o FILE: write
operands:
  "[FILE...]":
    - read; delete if rm
    - write value={}.zst unless stdout decompress test o
    - write value={stem} if decompress unless stdout test o
