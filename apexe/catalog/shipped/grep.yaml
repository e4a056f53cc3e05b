summary: Print the lines of files that match a pattern.
contained: true
traits: readonly idempotent
language: output.search
does:
  - prints input unless file recursive directories only_matching count line_number with_filename byte_offset after_context before_context context NUM null_data label color
  - prints number if count unless file recursive directories with_filename
plain: -i -y --ignore-case, -v --invert-match, -n --line-number, -r --recursive, -w --word-regexp,
  -x --line-regexp, -c --count, -l --files-with-matches, -L --files-without-match,
  -o --only-matching, -q --quiet --silent, -s --no-messages, -E --extended-regexp,
  -F --fixed-strings, -G --basic-regexp, -P --perl-regexp, -m --max-count N, -A --after-context N,
  -B --before-context N, -C --context N, -NUM, -H --with-filename, -h --no-filename, -a --text, -I,
  -b --byte-offset, -T --initial-tab, -Z --null, -z --null-data, -U --binary, --no-ignore-case,
  --color --colour[=WHEN], --label NAME, --line-buffered, --binary-files TYPE, -D --devices ACTION,
  -d --directories ACTION, --group-separator TEXT, --no-group-separator, -O, -p, --mmap
flags:
  -e --regexp PATTERN: repeats
  -f --file FILE: read; named patterns_from
  -R --dereference-recursive: implies recursive; follows
  -S: follows
  --include GLOB: include; repeats
  --exclude GLOB: exclude files; repeats
  --exclude-dir GLOB: exclude folders; repeats
  --exclude-from FILE: read; exclude files value=/
  -V --version: about
operands:
  PATTERN: absent if regexp patterns_from
  "[FILE...]":
    - read unless recursive directories=rec*
    - read tree default=. only if recursive directories=rec*
