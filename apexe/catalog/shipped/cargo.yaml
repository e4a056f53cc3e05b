summary: Build and test a Rust project.
syntax: exact inherits
plain: -q --quiet, -v --verbose, --color WHEN, --locked, --frozen, --offline
flags:
  --config SETTING: code
  -Z FLAG: code
  -C FOLDER: chdir
  --manifest-path FILE: read
  --target-dir FOLDER: write
  -V --version: about
shared:
  - &builds
    does: project
    plain: -r --release, --profile NAME, -p --package NAME, --workspace --all, --exclude NAME, --all-targets, --all-features,
      -F --features LIST, --no-default-features, --lib, --bins, --bin NAME, --tests, --test NAME, --example NAME, --examples,
      --benches, --doc, --target TRIPLE, -j --jobs N, --no-run, --no-fail-fast, --no-deps, --message-format FORMAT, --fix, --allow-dirty
    operands: {"[ARGUMENT...]": }
  - &fetches {does: net unknown unless offline; edit value=Cargo.lock, plain: "--dev, --build, -F --features LIST, -p --package NAME", operands: {"[CRATE...]": }}
subcommands:
  build b: *builds
  check c: *builds
  test t: *builds
  run r: *builds
  bench: *builds
  clippy: *builds
  doc d: *builds
  nextest: *builds
  fmt: {does: is readonly if check; write value=. unless check, plain: "--all, --check, -p --package NAME", operands: {"[ARGUMENT...]": }}
  clean: {does: delete value=target, plain: "-p --package NAME, -r --release"}
  tree: {traits: readonly, plain: "-p --package NAME, -i --invert NAME, -d --duplicates, --depth N, -e --edges KINDS"}
  metadata: {traits: readonly, plain: "--format-version N, --no-deps"}
  new init: {plain: "--lib, --bin, --name NAME", operands: {"[FOLDER]": write default=.}}
  add: *fetches
  remove rm: *fetches
  update: *fetches
  fetch: *fetches
  install: {does: project; net unknown; write value=~/.cargo/bin, plain: "--path FOLDER, -f --force, --version VERSION", operands: {"[CRATE...]": }}
  publish: {does: project; net unknown, plain: "--dry-run, -p --package NAME, --allow-dirty"}
