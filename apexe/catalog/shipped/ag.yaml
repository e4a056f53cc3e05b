summary: Search folders for a pattern.
traits: readonly idempotent
does: skips hidden unless hidden unrestricted
plain: -i --ignore-case, -s --case-sensitive, -S --smart-case, -l --files-with-matches, -c --count, -v --invert-match,
  -w --word-regexp, -Q --literal, -o --only-matching, -A --after N, -B --before N, -C --context[=N], --hidden,
  -u --unrestricted, -a --all-types, -G --file-search-regex PATTERN, --ignore GLOB, --nocolor, --nogroup,
  --python, --js, --numbers, --depth N
flags:
  -f --follow: follows
  --pager COMMAND: shell
operands:
  PATTERN:
  "[PATH...]": read tree default=.
