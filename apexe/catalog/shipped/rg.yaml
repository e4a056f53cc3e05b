summary: Search folders for a pattern.
traits: readonly idempotent
syntax: exact
language: output.search
does:
  - skips hidden unless hidden unrestricted type=sh|all|config type_add ignore_file
  - skips ignored unless no_ignore no_ignore_vcs no_ignore_parent no_ignore_dot unrestricted ignore_file
plain: -i --ignore-case, -S --smart-case, -s --case-sensitive, -v --invert-match, -w --word-regexp,
  -x --line-regexp, -F --fixed-strings, -P --pcre2, -U --multiline, --multiline-dotall, -n --line-number,
  -N --no-line-number, -c --count, --count-matches, -l --files-with-matches, --files-without-match, --files,
  -o --only-matching, -q --quiet, -m --max-count N, -A --after-context N, -B --before-context N,
  -C --context N, -H --with-filename, -I --no-filename, --[no-]heading, --column, --vimgrep, --json,
  -p --pretty, --color WHEN, --colors SPEC, -r --replace TEXT, -a --text, --binary, -0 --null, --null-data,
  -M --max-columns N, --max-columns-preview, --max-filesize SIZE, --sort KEY, --sortr KEY, --stats, --trim,
  --passthru, -j --threads N, -E --encoding NAME, --crlf, -b --byte-offset, --no-messages, --no-config,
  -t --type TYPE, -T --type-not TYPE, --type-add SPEC, -. --hidden, --no-hidden, -u --unrestricted,
  --no-ignore, --no-ignore-vcs, --no-ignore-parent, --no-ignore-dot, --no-ignore-global, --one-file-system,
  -z --search-zip, --line-buffered, --context-separator TEXT, --engine NAME, --pre-glob GLOB, --iglob GLOB,
  --debug
flags:
  -e --regexp PATTERN: repeats
  -f --file FILE: read; named patterns_from
  -g --glob GLOB: glob; repeats
  -d --max-depth --maxdepth N: depth
  -L --follow: follows
  --ignore-file FILE: read
  --pre PROGRAM: run
  --hostname-bin PROGRAM: run bare
  --type-list: about
  -V --version: about
  -h --help: about
operands:
  PATTERN: absent if regexp patterns_from files
  "[PATH...]": read tree default=. unless files; list tree default=. only if files
