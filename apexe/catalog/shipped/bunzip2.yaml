summary: Uncompress files.
like: bzip2
operands:
  "[FILE...]": read; delete unless stdout keep test; write value={stem} unless stdout test
