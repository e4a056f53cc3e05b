summary: Manage infrastructure as code.
syntax: exact unbundled ordered
language: contexts.terraform
flags:
  -chdir FOLDER: chdir
  -version --version: about
shared:
  - &names {"[NAME...]": }
  - &options -var SETTING, -target ADDRESS, -replace ADDRESS, -input[=WHETHER], -lock[=WHETHER], -refresh[=WHETHER], -refresh-only,
    -no-color, -json, -compact-warnings, -detailed-exitcode, -parallelism N, -auto-approve --auto-approve, -lock-timeout TIME
  - &shows {traits: readonly, does: net unknown, plain: "-json, -raw, -no-color", operands: *names}
  - &alters {traits: destructive, does: net unknown, plain: -force, operands: *names}
subcommands:
  fmt: {traits: readonly idempotent, plain: "-check, -diff, -recursive", operands: {"[PATH...]": read default=.; write default=. unless check}}
  validate: {does: project, plain: "-json, -no-color"}
  version: {traits: readonly idempotent, plain: -json}
  init: {does: project; net unknown, plain: "-upgrade, -reconfigure, -migrate-state, -backend[=WHETHER], -backend-config SETTING, -input[=WHETHER], -no-color"}
  plan: {does: project; net unknown, plain: [*options, -destroy], flags: {-out FILE: write, -var-file FILE: read}}
  apply: {does: project; net unknown, plain: *options, flags: {-destroy --destroy: escalates, -var-file FILE: read}, operands: {"[PLAN]": read}}
  destroy: {traits: destructive, does: project; net unknown, plain: *options, flags: {-var-file FILE: read}}
  import: {does: project; net unknown, plain: *options, operands: *names}
  show: *shows
  output: *shows
  taint: *alters
  force-unlock: *alters
  state: {subcommands: {list: *shows, show: *shows, pull: *shows, rm: *alters, mv: *alters, push: *alters}}
  workspace:
    subcommands:
      list: {traits: readonly}
      show: {traits: readonly}
      select: {plain: -or-create, operands: {NAME: }}
      new: {operands: {NAME: }}
      delete: *alters
