summary: Search folders for names.
traits: readonly idempotent
syntax: exact
language: launchers.fd
does: skips hidden unless hidden unrestricted; skips ignored unless no_ignore no_ignore_vcs unrestricted
plain: -H --hidden, -I --no-ignore, --no-ignore-vcs, -u --unrestricted, -s --case-sensitive, -i --ignore-case,
  -g --glob, -F --fixed-strings, --regex, -a --absolute-path, -l --list-details, -p --full-path, -0 --print0,
  -t --type TYPE, -e --extension SUFFIX, -S --size SIZE, --changed-within TIME, --changed-before TIME,
  -o --owner OWNER, -c --color WHEN, -j --threads N, --max-results N, -1, -q --quiet, --min-depth N,
  --format FORMAT, --strip-cwd-prefix[=WHEN], --prune, -x --exec, -X --exec-batch
flags:
  -d --max-depth N: depth
  -E --exclude GLOB: exclude skip=*/?*
  -L --follow: follows
  --base-directory FOLDER: chdir
  --search-path FOLDER: list tree
operands:
  "[PATTERN]":
  "[PATH...]": list tree default=.
