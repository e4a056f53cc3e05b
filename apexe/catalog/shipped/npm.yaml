summary: Manage JavaScript packages, and run a project's scripts.
syntax: exact inherits
plain: -s --silent, -q --quiet, --loglevel LEVEL, -w --workspace NAME, -ws --workspaces, --if-present, --json, --[no-]color,
  --[no-]audit, --[no-]fund, --[no-]progress, --ignore-scripts, --offline, --prefer-offline, --dry-run, -y --yes, --verbose
flags:
  --prefix -C FOLDER: chdir; read value=.
  -g --global: write value=/usr/local/lib/node_modules unless /ls /outdated /view
  --registry URL: net
  --script-shell PROGRAM: code
  --node-options OPTIONS: code
  --userconfig --globalconfig FILE: read; code
  -v --version: about
shared:
  - &script {does: project, operands: {"[ARGUMENT...]": }}
  - &installs
    does: project; net unknown unless offline registry
    plain: -D --save-dev, -E --save-exact, -S --[no-]save, -P --save-prod, -O --save-optional, --omit TYPE, --include TYPE,
      --production, --legacy-peer-deps, -f --force, --package-lock-only, --no-package-lock, --frozen-lockfile, --immutable
    operands: {"[PACKAGE...]": net url}
  - &looks {traits: readonly, does: net unknown unless registry, plain: "--omit TYPE, --audit-level LEVEL", operands: {"[PACKAGE...]": }}
subcommands:
  run run-script: {<<: *script, language: launchers.package_script}
  test t tst: *script
  start: *script
  stop: *script
  restart: *script
  exec x: {like: npx}
  install i add in: *installs
  ci clean-install: *installs
  update up upgrade: *installs
  uninstall remove rm un r: *installs
  dedupe: *installs
  prune: *installs
  rebuild: *script
  pack: *script
  version: *script
  init create: {does: project; net unknown if package; write value=package.json, operands: {"[PACKAGE...]": }}
  publish: {does: project; net unknown unless registry, plain: "--access LEVEL, --tag NAME, --otp CODE, --provenance", operands: {"[FOLDER]": read}}
  unpublish: {traits: destructive, does: net unknown unless registry, plain: -f --force, operands: {"[PACKAGE]": }}
  ls list ll la: {traits: readonly idempotent, plain: "--depth N, -a --all, --omit TYPE, -p --parseable, -l --long", operands: {"[PACKAGE...]": }}
  explain why: {traits: readonly idempotent, operands: {PACKAGE...: }}
  root: {traits: readonly idempotent}
  view info show v: *looks
  outdated: *looks
  search: *looks
  audit: {does: net unknown unless registry; is readonly unless action; project if action, plain: "--omit TYPE, --audit-level LEVEL, -f --force", operands: {"[ACTION]": }}
