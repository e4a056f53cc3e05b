summary: Lint and format Python.
syntax: exact
shared:
  - &plain -q --quiet, -v --verbose, -n --no-cache, --diff, --preview, --exclude GLOB, --extend-exclude GLOB, --line-length N,
    --target-version VERSION, --isolated, --force-exclude, --stdin-filename NAME, --output-format FORMAT, --exit-zero
  - &files {--config FILE: read skip=*=*, -o --output-file FILE: write, --cache-dir FOLDER: write}
flags:
  -V --version: about
subcommands:
  check:
    traits: readonly idempotent
    plain: [*plain, "--[no-]fix, --fix-only, --unsafe-fixes, --select RULES, --extend-select RULES, --ignore RULES",
      "--statistics, --show-fixes, --show-files, --add-noqa, --exit-non-zero-on-fix"]
    flags: *files
    operands: {"[PATH...]": read default=.; write default=. if fix fix_only add_noqa}
  format:
    traits: readonly idempotent
    plain: [*plain, --check]
    flags: *files
    operands: {"[PATH...]": read default=.; write default=. unless check diff}
  rule: {traits: readonly idempotent, plain: --all, operands: {"[RULE]": }}
  version: {traits: readonly idempotent}
