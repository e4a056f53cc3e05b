summary: Print how much space folders take.
contained: true
traits: readonly idempotent
plain: -s --summarize, -h --human-readable, -a --all, -c --total, -d --max-depth N, -k, -m, -g, -b --bytes,
  -x --one-file-system, -S --separate-dirs, --apparent-size, --si, -B --block-size SIZE, -0 --null,
  --exclude GLOB, -t --threshold SIZE, --time[=WORD], --inodes, -l --count-links, -H -D, -P
flags:
  -L --dereference: follows
  --files0-from FILE: read; list unknown
  -X --exclude-from FILE: read
operands:
  "[PATH...]": list tree nofollow default=.
