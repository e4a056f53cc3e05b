summary: Install Python packages.
syntax: inherits
plain: -q --quiet, -v --verbose, --no-cache-dir, --disable-pip-version-check, --no-input, --no-color, --isolated
flags:
  --python PROGRAM: code
  --log FILE: write
  --proxy URL: net
  -V --version: about
shared:
  - &fetching
    -r --requirement FILE: read
    -c --constraint FILE: read
    -i --index-url URL: net
    --extra-index-url URL: net
    -f --find-links URL: net url
    -e --editable PATH: net url; read upto=[ skip=*://*
  - &packages {"[PACKAGE...]": "net url; read upto=[ match=.*|/*"}
  - &options -U --upgrade, --no-deps, --pre, --no-index, --force-reinstall, --no-build-isolation, --only-binary NAMES,
    --no-binary NAMES, --dry-run, --require-hashes, -I --ignore-installed
subcommands:
  install:
    does: project; net unknown unless no_index index_url
    plain: *options
    flags:
      <<: *fetching
      -t --target FOLDER: write anything
      --prefix FOLDER: write anything
      --root FOLDER: write anything
      --user: write value=~/.local/lib
      --break-system-packages: write value=/usr/lib
    operands: *packages
  download wheel:
    does: project; net unknown unless no_index index_url
    plain: *options
    flags: {<<: *fetching, -d -w --dest --wheel-dir FOLDER: write default=.}
    operands: *packages
  uninstall: {traits: destructive, does: project, plain: -y --yes, flags: {-r --requirement FILE: read}, operands: {"[PACKAGE...]": }}
  list: {traits: readonly idempotent, plain: "--format FORMAT, -e --editable, -l --local, --user, --not-required", flags: {-o --outdated: net unknown}}
  show: {traits: readonly idempotent, plain: -f --files, operands: {PACKAGE...: }}
  freeze: {traits: readonly idempotent, plain: "-l --local, --all, --exclude-editable"}
  check: {traits: readonly idempotent}
