summary: Work with GitHub.
needs: read value=~/.config/gh; read value=~/.gitconfig
traits: open_world
syntax: exact
does: net value=api.github.com unless hostname repo=*.*/*/*
shared:
  - &repo {-R --repo REPOSITORY: "net match=*.*/*/* upto=/"}
  - &json --json FIELDS, -q --jq FILTER, -t --template TEXT
  - &filters -L --limit N, -s --state STATE, -a --assignee USER, -A --author USER, -l --label NAME, -S --search TEXT,
    -B --base BRANCH, -H --head BRANCH, -m --milestone NAME, -d --draft
  - &which {"[WHICH...]": }
  - &view {traits: readonly open_world, plain: [*json, "-c --comments"], flags: *repo, operands: *which}
  - &list {traits: readonly open_world, plain: [*json, *filters], flags: *repo, operands: *which}
  - &change
    traits: open_world
    plain: -t --title TEXT, -b --body TEXT, -B --base BRANCH, -H --head BRANCH, -d --draft, -f --fill, -l --label NAME,
      -a --assignee USER, -r --reviewer USER, -m --milestone NAME, --add-label NAME, --remove-label NAME,
      --add-reviewer USER, --add-assignee USER, -c --comment TEXT, --undo
    flags: {<<: *repo, -F --body-file FILE: read}
    operands: *which
  - &destroy {traits: destructive open_world, plain: "-y --yes, --confirm, --cleanup-tag", flags: *repo, operands: *which}
subcommands:
  pr:
    subcommands:
      view: *view
      status: *view
      list ls: *list
      diff: {traits: readonly open_world, plain: "--name-only, --patch, --color WHEN", flags: *repo, operands: *which}
      checks: {traits: readonly open_world, plain: [*json, "--watch, --required, --fail-fast, -i --interval N"], flags: *repo, operands: *which}
      checkout co: {plain: "-b --branch NAME, --detach, -f --force", flags: *repo, operands: *which}
      create new: *change
      edit: *change
      comment: *change
      close: *change
      reopen: *change
      ready: *change
      review: {plain: "-a --approve, -c --comment, -r --request-changes, -b --body TEXT", flags: {<<: *repo, -F --body-file FILE: read}, operands: *which}
      merge:
        plain: -m --merge, -s --squash, -r --rebase, --auto, --admin, -d --delete-branch, -t --subject TEXT, -b --body TEXT
        flags: *repo
        operands: *which
  issue:
    subcommands: {view: *view, status: *view, list ls: *list, create new: *change, edit: *change, comment: *change,
      close: *change, reopen: *change, delete: *destroy}
  run:
    subcommands:
      list ls:
        traits: readonly open_world
        plain: [*json, "-L --limit N, -b --branch NAME, -w --workflow NAME, -s --status STATUS, -c --commit HASH, -e --event NAME, -u --user USER"]
        flags: *repo
      view: {traits: readonly open_world, plain: [*json, "--log, --log-failed, -j --job ID, -v --verbose, --exit-status"], flags: *repo, operands: *which}
      watch: {traits: readonly open_world, plain: "--exit-status, -i --interval N, --compact", flags: *repo, operands: *which}
      download: {plain: "-n --name NAME, -p --pattern GLOB", flags: {<<: *repo, -D --dir FOLDER: write anything default=.}, operands: *which}
      rerun: {plain: "--failed, -j --job ID", flags: *repo, operands: *which}
      cancel: *change
      delete: *destroy
  workflow:
    subcommands:
      list ls: *list
      view: *view
      run: {does: code, plain: "-r --ref REF, -f --raw-field FIELD", flags: {<<: *repo, -F --field FIELD: read past==@}, operands: *which}
  release:
    subcommands:
      list ls: *list
      view: *view
      create new:
        plain: -t --title TEXT, -n --notes TEXT, --generate-notes, -d --draft, -p --prerelease, --target REF, --latest
        flags: {<<: *repo, -F --notes-file FILE: read}
        operands: {"[TAG]": , "[FILE...]": "read upto=#"}
      upload: {plain: --clobber, flags: *repo, operands: {TAG: , FILE...: "read upto=#"}}
      delete: *destroy
  repo:
    subcommands:
      view: *view
      list ls: *list
      clone: {operands: {REPOSITORY: "write value={name} unless folder", "[FOLDER]": write}}
      create new: {plain: "--public, --private, -d --description TEXT, --push", flags: {-s --source FOLDER: read}, operands: *which}
      delete: *destroy
      archive: *destroy
  gist:
    subcommands:
      list ls: *list
      view: *view
      create new: {plain: "-p --public, -d --desc TEXT, -f --filename NAME", operands: {"[FILE...]": read}}
  search:
    subcommands: {issues: *list, prs: *list, repos: *list, code: *list, commits: *list}
  label:
    subcommands: {list ls: *list, delete: *destroy}
  secret:
    subcommands:
      list ls: *list
      set: {plain: "-b --body TEXT, -e --env NAME", flags: {<<: *repo, -f --env-file FILE: read}, operands: *which}
      delete remove: *destroy
  auth:
    subcommands:
      status: {traits: readonly, flags: {-t --show-token: read value=~/.config/gh/hosts.yml}}
      token: {does: read value=~/.config/gh/hosts.yml}
  api:
    does:
      - is readonly unless method field raw_field input; is readonly if method=GET
      - is destructive if method=DELETE
      - method value=GET unless method field raw_field input; method value=POST if field raw_field input unless method
    plain: -q --jq FILTER, -t --template TEXT, --paginate, --slurp, -H --header HEADER, -i --include, --silent, --cache TIME, -f --raw-field FIELD
    flags: {-X --method METHOD: method, -F --field FIELD: read past==@, --input FILE: read, --hostname HOST: net}
    operands: {ENDPOINT: net url}
