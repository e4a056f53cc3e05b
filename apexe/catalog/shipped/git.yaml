summary: Track the history of files.
needs:
  - read value=~/.gitconfig; read value=~/.config/git
  - read value=~/.ssh if /push /fetch /pull /clone /ls-remote /remote /submodule
  - read value=/etc/ssh if /push /fetch /pull /clone /ls-remote /remote /submodule
  - read value=~/.git-credentials if /push /fetch /pull /clone /ls-remote /remote /submodule
  - read value=~/.config/gh if /push /fetch /pull /clone /ls-remote /remote /submodule
  - write value=~/.gnupg if /commit /tag /merge; write value=. if /clone
contained: true
syntax: ordered
language: git
plain: -P --no-pager, --no-optional-locks, --no-replace-objects, --literal-pathspecs, --bare, --no-advice
flags:
  -C FOLDER: chdir; named start_in
  -c SETTING: named setting; repeats
  -p --paginate: code
  --config-env SETTING: code
  --exec-path[=FOLDER]: code
  --git-dir FOLDER: edit; code
  --work-tree FOLDER: edit; code
  -v --version: about
shared:
  - &diff -p -u --patch, -s --no-patch, -U --unified[=N], --stat[=WIDTH], --numstat, --shortstat, --summary,
    --dirstat[=HOW], --compact-summary, --name-only, --name-status, --raw, --color[=WHEN], --no-color, -z, -R,
    --color-moved[=MODE], --color-words[=PATTERN], --word-diff[=MODE], --word-diff-regex PATTERN, --check,
    -w --ignore-all-space, -b --ignore-space-change, --ignore-blank-lines, --ignore-space-at-eol, --ignore-cr-at-eol,
    -M --find-renames[=N], -C --find-copies[=N], --no-renames, -B --break-rewrites[=N], --diff-filter LETTERS,
    -S TEXT, -G PATTERN, --pickaxe-regex, --pickaxe-all, --minimal, --patience, --histogram, --diff-algorithm NAME,
    --binary, --full-index, --abbrev[=N], --no-abbrev, --no-prefix, --src-prefix TEXT, --dst-prefix TEXT,
    --relative[=PATH], -a --text, -W --function-context, --exit-code, --no-ext-diff, --no-textconv, --stat-width N,
    --submodule[=FORMAT], --ignore-submodules[=WHEN], --inter-hunk-context N, -I --ignore-matching-lines PATTERN
  - &diff-flags {--output FILE: write, --ext-diff: code, -O FILE: read, --patch-with-stat: implies patch}
  - &walk -n --max-count N, -NUM, --skip N, --since --after DATE, --until --before DATE, --author PATTERN,
    --committer PATTERN, --grep PATTERN, --all-match, --invert-grep, -i --regexp-ignore-case, -E --extended-regexp,
    -F --fixed-strings, --all, --branches[=GLOB], --tags[=GLOB], --remotes[=GLOB], --not, --merges, --no-merges,
    --first-parent, --reverse, --topo-order, --date-order, --ancestry-path, --left-right, --left-only, --right-only,
    --cherry, --cherry-pick, --cherry-mark, --boundary, --no-walk[=HOW], -g --walk-reflogs, --full-history,
    --simplify-by-decoration, --oneline, --pretty[=FORMAT], --format FORMAT, --graph, --decorate[=HOW],
    --no-decorate, --date FORMAT, --relative-date, --abbrev-commit, --parents, --children, --source, --follow,
    --[no-]notes, --count, -m, -t, --exclude GLOB, --use-mailmap, --min-parents N, --max-parents N
  - &quiet -q --quiet, -v --verbose, --[no-]progress
  - &merging --ff, --no-ff, --ff-only, --[no-]squash, --[no-]commit, -e --[no-]edit, --[no-]stat, --[no-]autostash,
    --[no-]verify, --signoff, -X --strategy-option OPTION, --allow-unrelated-histories, -S --gpg-sign[=KEY], --no-gpg-sign
  - &strategy {-s --strategy NAME: code skip=ort|recursive|resolve|octopus|ours|subtree}
  - &sequencer --continue, --abort, --skip, --quit
  - &fetching --all, -p --prune, -P --prune-tags, --[no-]tags, --depth N, --deepen N, --shallow-since DATE, --unshallow,
    -f --force, --dry-run, -j --jobs N, --filter SPEC, --no-recurse-submodules, -4 --ipv4, -6 --ipv6, --set-upstream
  - &fetch-flags {--upload-pack COMMAND: shell appends, "--recurse-submodules[=WHEN]": net unknown}
  - &refs --contains[=COMMIT], --no-contains[=COMMIT], --merged[=COMMIT], --no-merged[=COMMIT], --points-at OBJECT,
    --sort KEY, --format FORMAT, --color[=WHEN], --no-color, --column[=HOW], --no-column, -i --ignore-case
  - &revisions {"[REVISION...]": }
  - &names {"[NAME...]": }
subcommands:
  status:
    traits: readonly idempotent
    plain: -s --short, -b --branch, --porcelain[=VERSION], --long, -v --verbose, -u --untracked-files[=MODE], -z,
      --ignored[=MODE], --ignore-submodules[=WHEN], --[no-]renames, --[no-]ahead-behind, --show-stash, --column[=HOW]
    operands: {"[PATH...]": path}
  diff:
    traits: readonly idempotent
    plain: [*diff, "--cached --staged, --no-index, --merge-base, --quiet, --cc"]
    flags: *diff-flags
    operands: *revisions
  log: &log
    traits: readonly idempotent
    plain: [*diff, *walk, "--quiet, -c, --cc, --full-diff"]
    flags: {<<: *diff-flags, -L RANGE: "read past=':'", --show-signature: code}
    operands: *revisions
  show: *log
  whatchanged: *log
  diff-tree: {traits: readonly idempotent, plain: [*diff, "-r, --no-commit-id, --root, -m"], operands: *revisions}
  diff-index: {traits: readonly idempotent, plain: [*diff, "--cached, --quiet"], operands: *revisions}
  diff-files: {traits: readonly idempotent, plain: [*diff, --quiet], operands: *revisions}
  range-diff: {traits: readonly idempotent, plain: *diff, operands: *names}
  shortlog:
    traits: readonly idempotent
    plain: -s --summary, -n --numbered, -e --email, --all, --no-merges, --since --after DATE, --until --before DATE, --author PATTERN
    operands: *revisions
  rev-list: {traits: readonly idempotent, plain: [*walk, --objects], does: prints number if count, operands: *names}
  reflog:
    traits: readonly
    plain: *walk
    operands: {"[NAME...]": project match=expire|delete|drop}
  blame annotate:
    traits: readonly idempotent
    plain: -L RANGE, -w, -M[N], -C[N], -e --show-email, -s, -l, -t, -n --show-number, -f --show-name, -p --porcelain,
      --line-porcelain, --date FORMAT, --since DATE, --ignore-rev COMMIT, --root, --abbrev[=N]
    flags: {--contents FILE: read, --ignore-revs-file FILE: read, -S FILE: read}
    operands: *revisions
  grep:
    traits: readonly idempotent
    does: read tree value=. only if no_index unless revision
    plain: -i --ignore-case, -n --line-number, -l --files-with-matches --name-only, -L --files-without-match, -c --count,
      -w --word-regexp, -v --invert-match, -E --extended-regexp, -F --fixed-strings, -P --perl-regexp, -I, -h, -H, -z --null,
      -o --only-matching, -q --quiet, -A --after-context N, -B --before-context N, -C --context N, -NUM, -a --text, -e PATTERN,
      -p --show-function, -W --function-context, --cached, --untracked, --no-index, --and, --or, --not, --all-match,
      --heading, --break, --column, --full-name, --color[=WHEN], --no-color, --max-depth N, -m --max-count N
    flags: {-f FILE: read, "-O --open-files-in-pager[=COMMAND]": code}
    operands: {PATTERN: absent if e f, "[REVISION...]": }
  ls-files:
    traits: readonly idempotent
    plain: -c --cached, -d --deleted, -m --modified, -o --others, -i --ignored, -s --stage, -u --unmerged, -z, -t, -v,
      --exclude-standard, -x --exclude GLOB, --directory, --error-unmatch, --full-name, --eol, --format FORMAT, --deduplicate
    operands: {"[PATH...]": path}
  ls-tree:
    traits: readonly idempotent
    plain: -r, -d, -t, -l --long, -z, --name-only, --full-name, --full-tree, --abbrev[=N]
    operands: *names
  cat-file:
    traits: readonly idempotent
    plain: -p, -t, -s, -e, --batch-check[=FORMAT]
    flags: {"--batch[=FORMAT]": read unknown}
    operands: *revisions
  rev-parse:
    traits: readonly idempotent
    plain: --show-toplevel, --abbrev-ref[=MODE], --short[=N], --verify, -q --quiet, --git-dir, --git-common-dir, --all,
      --absolute-git-dir, --is-inside-work-tree, --is-bare-repository, --is-shallow-repository, --show-prefix, --show-cdup,
      --symbolic, --symbolic-full-name, --git-path PATH
    operands: *names
  describe:
    traits: readonly idempotent
    plain: --tags, --all, --always, --long, --dirty[=MARK], --abbrev[=N], --exact-match, --contains, --match GLOB, --first-parent
    operands: *names
  merge-base: {traits: readonly idempotent, does: prints name, plain: "-a --all, --is-ancestor, --fork-point, --octopus", operands: *names}
  name-rev: {traits: readonly idempotent, plain: "--name-only, --tags", operands: *names}
  cherry: {traits: readonly idempotent, plain: -v, operands: *names}
  for-each-ref: {traits: readonly idempotent, plain: [*refs, --count N], operands: *names}
  show-ref: {traits: readonly idempotent, plain: "--heads --branches, --tags, --verify, -q --quiet, -d, -s --hash", operands: *names}
  symbolic-ref: {traits: readonly idempotent, plain: "--short, -q --quiet", operands: {NAME: }}
  check-ignore: {traits: readonly idempotent, plain: "-v --verbose, -q --quiet, -n --non-matching, --no-index, --stdin", operands: *names}
  check-attr: {traits: readonly idempotent, plain: -a --all, operands: *names}
  count-objects: {traits: readonly idempotent, plain: "-v --verbose, -H --human-readable"}
  fsck: {traits: readonly idempotent, plain: "--full, --unreachable, --[no-]dangling, --no-reflogs, --strict"}
  hash-object: {plain: "-w, --stdin, -t TYPE", does: is readonly unless w, operands: {"[FILE...]": read}}
  show-branch: {traits: readonly idempotent, plain: "-a --all, -r --remotes, --list, --more[=N]", operands: *names}
  notes:
    subcommands:
      list: {traits: readonly idempotent, operands: *names}
      show: {traits: readonly idempotent, operands: *names}
  sparse-checkout: {subcommands: {list: {traits: readonly idempotent}}}
  version: {traits: readonly idempotent}
  help: {traits: readonly idempotent, plain: "-a --all, -g --guides", operands: *names}
  branch:
    does: is readonly unless name delete move copy set_upstream_to unset_upstream edit_description; is readonly if list contains merged no_merged
    plain: [*refs, "-a --all, -r --remotes, -l --list, -v --verbose, -q --quiet, --show-current, -d --delete, -f --force",
      "-m --move, -c --copy, -t --track[=HOW], --no-track, -u --set-upstream-to BRANCH, --unset-upstream, --abbrev[=N]"]
    flags: {-D: implies delete force, -M: implies move force, -C: implies copy force, --edit-description: code}
    operands: *names
  tag:
    does: is readonly unless name; is readonly if list contains merged
    plain: [*refs, "-l --list, -n[N], -a --annotate, -m --message TEXT, -s --sign, --no-sign, -u --local-user KEY"]
    flags: {-d --delete: escalates, -f --force: escalates, -F --file FILE: read}
    operands: *names
  add stage:
    traits: idempotent
    plain: -A --all, -u --update, -f --force, -n --dry-run, -v --verbose, -N --intent-to-add, -p --patch, --renormalize,
      --chmod MODE, --ignore-errors, --no-all, --sparse
    flags: {--pathspec-from-file FILE: read; read unknown}
    operands: {"[PATH...]": read nofollow; read nofollow tree only if force}
  commit:
    plain: -m --message TEXT, -a --all, --amend, -e --[no-]edit, -q --quiet, -v --verbose, -s --signoff, -n --no-verify, --verify,
      --allow-empty, --allow-empty-message, --author NAME, --date DATE, --fixup COMMIT, --squash COMMIT, --reset-author,
      -C --reuse-message COMMIT, -S --gpg-sign[=KEY], --no-gpg-sign, --dry-run, --short, -o --only, -i --include,
      --cleanup MODE, --trailer TEXT, -u --untracked-files[=MODE], --[no-]status
    flags: {-F --file FILE: read, -t --template FILE: read}
    operands: {"[PATH...]": read nofollow}
  rm:
    traits: destructive
    does: not destructive if cached
    plain: -r, -f --force, --cached, -q --quiet, -n --dry-run, --ignore-unmatch
    operands: {PATH...: delete tree if r unless cached dry_run}
  mv:
    plain: -f --force, -k, -v --verbose, -n --dry-run
    operands: {SOURCE...: move, DESTINATION: destination}
  restore:
    does: is destructive unless staged; is destructive if worktree
    plain: -s --source COMMIT, -S --staged, -W --worktree, -q --quiet, --ours, --theirs, -m --merge, -p --patch
    operands: {PATH...: write nofollow unless staged; write nofollow if worktree}
  checkout:
    plain: [*quiet, "-b BRANCH, --orphan BRANCH, -d --detach, -t --track[=HOW], --no-track, --ours, --theirs, -m --merge"]
    flags: {-f --force: escalates, -B BRANCH: escalates}
    operands: *revisions
  switch:
    plain: [*quiet, "-c --create BRANCH, --orphan BRANCH, -d --detach, -t --track[=HOW], --no-track, -m --merge"]
    flags: {-f --force --discard-changes: escalates, -C --force-create BRANCH: escalates}
    operands: {"[BRANCH...]": }
  reset:
    plain: --soft, --mixed, --keep, --merge, -q --quiet, -N --intent-to-add
    flags: {--hard: escalates}
    operands: *names
  clean:
    does: is readonly if dry_run; is destructive unless dry_run
    plain: -f --force, -d, -x, -X, -n --dry-run, -q --quiet, -e --exclude GLOB
    operands: {"[PATH...]": delete tree unless dry_run}
  stash:
    plain: &stashing -u --include-untracked, -a --all, -k --[no-]keep-index, -m --message TEXT, -q --quiet, -S --staged
    subcommands:
      push: {plain: *stashing, operands: {"[PATH...]": edit nofollow}}
      save: {plain: *stashing, operands: *names}
      pop: &applying {plain: "--index, -q --quiet", operands: *names}
      apply: *applying
      branch: *applying
      list: {traits: readonly idempotent, plain: [*walk, "--stat[=WIDTH], --name-only, --name-status"]}
      show: {traits: readonly idempotent, plain: [*diff, "--include-untracked, --only-untracked"], operands: *names}
      drop: {traits: destructive, plain: -q --quiet, operands: *names}
      clear: {traits: destructive}
  merge:
    plain: [*merging, *quiet, *sequencer, "-m --message TEXT, --[no-]log"]
    flags: {<<: *strategy, -F --file FILE: read}
    operands: *names
  rebase:
    plain: [*quiet, *sequencer, "--onto COMMIT, -i --interactive, --[no-]autosquash, --[no-]autostash, --root, --keep-base",
      "-r --rebase-merges[=HOW], --update-refs, -X --strategy-option OPTION, --signoff, --[no-]verify, -f --force-rebase --no-ff"]
    flags: {<<: *strategy, -x --exec COMMAND: shell}
    operands: *names
  cherry-pick: &picking
    plain: [*sequencer, "-n --no-commit, -x, -m --mainline N, -e --[no-]edit, -s --signoff, --ff, --allow-empty, -X --strategy-option OPTION"]
    operands: *names
  revert: *picking
  am:
    plain: [*sequencer, "-3 --3way, -s --signoff, -q --quiet, -p N"]
    does: patch value=- strip=p unless file continue abort skip quit
    operands: {"[FILE...]": patch strip=p}
  apply:
    does: is readonly if check stat numstat summary unless apply
    plain: --check, --stat, --numstat, --summary, --apply, --cached, --index, -3 --3way, -R --reverse, --reject, -p N,
      -v --verbose, --whitespace ACTION, --ignore-whitespace, --recount, --directory FOLDER, --unidiff-zero
    flags: {--unsafe-paths: write unknown}
    operands:
      "[FILE...]":
        - read; patch default=- strip=p under=directory unless check stat numstat summary
        - patch default=- strip=p under=directory if apply
  format-patch:
    does: write value=0001.patch under=output_directory unless stdout; is readonly if stdout
    plain: -NUM, --stdout, -o --output-directory FOLDER, -n --numbered, --cover-letter, -s --signoff, --root, -v N
    operands: *names
  archive:
    traits: readonly
    plain: --format FORMAT, --prefix TEXT, -v --verbose, -NUM
    flags: {-o --output FILE: write, --add-file FILE: read, --remote URL: net}
    operands: *revisions
  fetch:
    traits: idempotent
    plain: [*quiet, *fetching, "-t, -n, -m --multiple, --atomic"]
    flags: *fetch-flags
    operands: {"[REPOSITORY]": , "[REFSPEC...]": }
  pull:
    traits: idempotent
    plain: [*quiet, *fetching, *merging, "-r --rebase[=HOW], --no-rebase"]
    flags: {<<: *fetch-flags}
    operands: {"[REPOSITORY]": , "[REFSPEC...]": }
  ls-remote:
    traits: readonly
    plain: -h -b --heads --branches, -t --tags, --refs, -q --quiet, --exit-code, --symref, --get-url, --sort KEY
    flags: *fetch-flags
    operands: {"[REPOSITORY]": , "[PATTERN...]": }
  push:
    traits: open_world
    plain: [*quiet, "-u --set-upstream, -f --force, --force-with-lease[=REF], --force-if-includes, -d --delete, --all --branches",
      "--tags, --[no-]follow-tags, --prune, -n --dry-run, --porcelain, --[no-]verify, --atomic, -o --push-option TEXT",
      "--repo REPOSITORY, --no-force-with-lease, --signed[=HOW], --[no-]thin"]
    flags: {--mirror: implies force delete, --receive-pack --exec COMMAND: shell appends, --recurse-submodules HOW: net unknown}
    operands: {"[REPOSITORY]": , "[REFSPEC...]": }
  clone:
    plain: [*quiet, "--depth N, -b --branch NAME, --[no-]single-branch, --bare, --mirror, -n --no-checkout, --filter SPEC",
      "-o --origin NAME, --no-tags, --sparse, -j --jobs N, --shallow-submodules, -l --local, --no-hardlinks"]
    flags:
      --recursive --recurse-submodules[=PATH]: net unknown
      -u --upload-pack COMMAND: shell appends
      -c --config SETTING: code
      --template FOLDER: code
      --separate-git-dir FOLDER: write
    operands: {REPOSITORY: , "[FOLDER]": }
  init:
    traits: idempotent
    plain: -q --quiet, -b --initial-branch NAME, --bare
    flags: {--template FOLDER: code, --separate-git-dir FOLDER: write}
    operands: {"[FOLDER]": write default=.}
  remote:
    traits: readonly idempotent
    plain: -v --verbose
    subcommands:
      show: {traits: readonly, plain: -n, operands: *names}
      get-url: {traits: readonly idempotent, plain: "--push, --all", operands: *names}
      add: {plain: "-f --fetch, -t BRANCH, -m BRANCH, --[no-]tags", operands: {NAME: , URL: }}
      set-url: {plain: "--push, --add, --delete", operands: {NAME: , URL...: }}
      remove rm: {operands: *names}
      rename: {operands: *names}
      set-branches: {plain: --add, operands: *names}
      prune: {plain: -n --dry-run, operands: *names}
      update: {traits: idempotent, plain: -p --prune, operands: *names}
  config:
    traits: readonly idempotent
    plain: --global, --system, --local, --worktree, -f --file FILE, --get, --get-all, --get-regexp, --get-urlmatch, -l --list,
      --add, --replace-all, --unset, --unset-all, --remove-section, --rename-section, --show-origin, --show-scope,
      --name-only, --bool, --int, --type TYPE, --default VALUE, -z --null, --all
    flags: {-e --edit: code}
    operands: {"[WORD...]": }
  worktree:
    subcommands:
      list: {traits: readonly idempotent, plain: "--porcelain, -v --verbose"}
      add:
        plain: -b BRANCH, -d --detach, -f --force, -q --quiet, --[no-]track
        flags: {-B BRANCH: escalates}
        operands: {FOLDER: write, "[COMMIT]": }
      remove: {traits: destructive, plain: -f --force, operands: {FOLDER: delete tree}}
      prune: {plain: "-n --dry-run, -v --verbose"}
  submodule:
    traits: readonly idempotent
    subcommands:
      status: {traits: readonly idempotent, plain: "--recursive, --cached", operands: *names}
      init: {operands: *names}
      sync: {plain: --recursive, operands: *names}
      update: {does: net unknown, plain: "--init, --recursive, --remote, --depth N, -f --force", operands: *names}
      add: {plain: "-b --branch NAME, --depth N", operands: {URL: net, "[FOLDER]": write}}
      foreach: {syntax: ordered, does: chdir unknown, plain: "--recursive, -q --quiet", operands: {COMMAND...: shell}}
  bisect:
    subcommands:
      start: &marking {operands: *names}
      good: *marking
      bad: *marking
      skip: *marking
      reset: *marking
      log: {traits: readonly idempotent}
      run: {syntax: ordered, operands: {COMMAND...: command}}
  gc: {plain: "--aggressive, --auto, -q --quiet", flags: {"--prune[=DATE]": escalates}}
  prune: {traits: destructive, plain: "-n --dry-run, -v --verbose, --expire DATE"}
  update-ref: {traits: destructive, plain: "-d, -m TEXT", operands: *names}
  filter-branch: {traits: destructive, does: code, plain: "-f --force, --all", operands: *names}
  filter-repo: {traits: destructive, does: code, plain: "-f --force, --invert-paths, --path PATH"}
