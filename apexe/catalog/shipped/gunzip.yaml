summary: Uncompress files.
like: gzip
operands:
  "[FILE...]":
    - read tree if recursive
    - delete tree if recursive unless stdout keep test list
    - write value={stem} unless stdout test list recursive
    - write anything if recursive unless stdout test list
