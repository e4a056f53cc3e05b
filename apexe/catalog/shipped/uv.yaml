summary: Manage Python projects.
syntax: exact inherits
plain: -q --quiet, -v --verbose, --offline, -n --no-cache, --color WHEN, --no-progress
flags:
  --directory FOLDER: chdir
  --project FOLDER: read
  --config-file FILE: read; code
  -V --version: about
shared:
  - &sync --frozen, --locked, --no-sync, --[no-]dev, --all-extras, --extra NAME, --group NAME, --all-groups, --all-packages,
    --package NAME, --no-project, --isolated, --active, -U --upgrade, -P --upgrade-package NAME, --refresh, --reinstall, --check
  - &python {-p --python PYTHON: code match=*/*, --index --default-index -i --index-url --extra-index-url URL: net}
subcommands:
  run:
    syntax: ordered
    language: launchers.python_runner
    plain: [*sync, "-m --module, -s --script"]
    flags: {<<: *python, -w --with PACKAGE: net unknown, --with-requirements FILE: read; net unknown, --env-file FILE: read}
    operands: {"[COMMAND...]": }
  sync: &syncs {does: project; net unknown unless offline, plain: *sync, flags: *python}
  lock: *syncs
  build: {does: project; write value=dist, plain: "--wheel, --sdist", flags: {-o --out-dir FOLDER: write}}
  add: &adds {does: project; net unknown unless offline; edit value=pyproject.toml, plain: *sync, flags: *python, operands: {"[REQUIREMENT...]": }}
  remove: *adds
  init: {plain: "--lib, --app, --package, --name NAME, --bare", flags: *python, operands: {"[FOLDER]": write default=.}}
  venv: {plain: "--seed, --clear", flags: *python, operands: {"[FOLDER]": write default=.venv}}
  tree: {traits: readonly, plain: [*sync, -d --depth N]}
  version: {traits: readonly, plain: --short}
  publish: {does: net unknown; read value=dist, operands: {"[FILE...]": read}}
  pip: {like: pip}
  python:
    subcommands:
      list: {traits: readonly, plain: --only-installed}
      find: {traits: readonly, operands: {"[VERSION]": }}
      install: {does: net unknown; write value=~/.local/share/uv, operands: {"[VERSION...]": }}
  tool:
    subcommands:
      run: {like: uvx}
      list: {traits: readonly}
      install: {does: project; net unknown; write value=~/.local/bin, operands: {PACKAGE: }}
