summary: Compare files line by line.
contained: true
traits: readonly idempotent
does: follows unless no_dereference
plain: -u, -U N, --unified[=N], -c, -C N, --context[=N], -q --brief, -r --recursive, -N --new-file, -a --text,
  -s --report-identical-files, -y --side-by-side, -W --width N, -w --ignore-all-space, -i --ignore-case,
  -b --ignore-space-change, -B --ignore-blank-lines, -E --ignore-tab-expansion, -Z --ignore-trailing-space,
  -I --ignore-matching-lines PATTERN, -p --show-c-function, -F --show-function-line PATTERN, -e --ed, -n --rcs,
  -d --minimal, -t --expand-tabs, -T --initial-tab, -L --label TEXT, --color[=WHEN], --normal, -NUM,
  --suppress-common-lines, --left-column, --strip-trailing-cr, --no-dereference, --speed-large-files,
  --line-format FORMAT, --old-line-format FORMAT, --new-line-format FORMAT, --unchanged-line-format FORMAT,
  --old-group-format FORMAT, --new-group-format FORMAT, --changed-group-format FORMAT,
  --unchanged-group-format FORMAT, -P --unidirectional-new-file, -D --ifdef NAME
flags:
  -x --exclude GLOB: exclude skip=*/*; repeats
  -X --exclude-from FILE: read
  --from-file FILE: read tree
  --to-file FILE: read tree
operands:
  FILE...: read tree
