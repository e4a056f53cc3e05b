summary: Process text with a program.
contained: true
traits: readonly idempotent
syntax: ordered
language: awk
plain: -F --field-separator PATTERN, -v --assign SETTING, -e --source PROGRAM, -b --characters-as-bytes,
  -P --posix, -c --traditional, -r --re-interval, -S --sandbox, -M --bignum, --csv
flags:
  -f --file FILE: read; code; named program_file
  -i --include FILE: read skip=inplace; code skip=inplace
  -l --load LIBRARY: code
  -E --exec FILE: read; code
operands:
  PROGRAM: absent if source program_file exec
  "[FILE...]": read; write if include=inplace
