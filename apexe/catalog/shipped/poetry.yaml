summary: Manage Python projects.
syntax: exact inherits
plain: -q --quiet, -v --verbose, -n --no-interaction, --no-ansi
flags:
  -C --directory FOLDER: chdir
subcommands:
  run: {syntax: ordered, operands: {COMMAND...: command}}
  install sync: &fetches
    does: project; net unknown
    plain: --with GROUP, --without GROUP, --only GROUP, --no-root, -E --extras NAME, --all-extras, -G --group NAME, -D --dev
    operands: {"[PACKAGE...]": }
  add: *fetches
  remove: *fetches
  update: *fetches
  lock: *fetches
  build: {does: project; write value=dist}
  publish: {does: net unknown; read value=dist, plain: "--build, -r --repository NAME"}
  show: {traits: readonly, plain: -t --tree, operands: {"[PACKAGE]": }}
  check: {traits: readonly idempotent, plain: --lock}
