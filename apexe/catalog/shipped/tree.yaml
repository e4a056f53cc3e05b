summary: List folders as a tree.
contained: true
traits: readonly idempotent
plain: -a, -d, -f, -i, -F, -L N, -I GLOB, -P GLOB, -C, -n, -p, -s, -h, -u, -g, -D, -t, -r, -v, -x, -J,
  -X, -N, -Q, -q, -A, -S, -U, -c, --dirsfirst, --noreport, --prune, --du, --si, --gitignore,
  --matchdirs, --ignore-case, --filelimit N, --charset NAME, --sort HOW, --timefmt FORMAT, --inodes
flags:
  -l: follows
  -o FILE: write
operands:
  "[PATH...]": list tree default=.
