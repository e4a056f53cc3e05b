summary: List what is in folders.
contained: true
traits: readonly idempotent
language: output.ls
plain: -a --all, -A --almost-all, -l, -1, -d --directory, -h --human-readable, -r --reverse, -t, -S,
  -R --recursive, -F, --classify[=WHEN], -i --inode, -s --size, -n --numeric-uid-gid, -g, -o, -p,
  -G --no-group, -c, -u, -U, -v, -x, -X, -C, -m, -f, -k --kibibytes, -b --escape, -Q --quote-name,
  -q --hide-control-chars, -N --literal, -B --ignore-backups, -Z --context, -H, -e, -O, -@, -T,
  --color[=WHEN], --sort WORD, --time WORD, --time-style STYLE, --full-time, --format WORD, --si,
  --group-directories-first, -I --ignore GLOB, --hide GLOB, -w --width N, --block-size SIZE,
  --author, --file-type, --indicator-style STYLE, --quoting-style STYLE, --hyperlink[=WHEN], --zero
flags:
  -L --dereference: follows
operands:
  "[PATH...]":
    - list default=. tree if recursive unless directory l
    - list default=. nofollow tree if recursive only if l unless directory H dereference
    - list default=. tree if recursive only if l+H l+dereference unless directory
