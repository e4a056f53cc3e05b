summary: Build and test a Go project.
syntax: exact unbundled
flags:
  -C FOLDER: chdir
shared:
  - &builds
    does: project
    plain: -v, -x, -race, -tags LIST, -mod MODE, -trimpath, -run PATTERN, -count N, -short, -timeout TIME, -bench PATTERN,
      -benchmem, -cover, -covermode MODE, -json, -p N, -parallel N, -failfast, -gcflags FLAGS
    flags:
      -o FILE: write
      -coverprofile FILE: write
      -exec PROGRAM: code
      -toolexec PROGRAM: code
      -vettool PROGRAM: code
      -overlay FILE: read; code
      -ldflags FLAGS: code match=*extld*
    operands: {"[PACKAGE...]": net match=*@* unknown}
subcommands:
  build: *builds
  test: *builds
  run: *builds
  vet: *builds
  generate: *builds
  fmt: {does: write value=., operands: {"[PACKAGE...]": }}
  list doc: {traits: readonly, plain: "-m, -json, -f FORMAT, -deps, -all", operands: {"[PACKAGE...]": }}
  version: {traits: readonly idempotent}
  env: {traits: readonly idempotent, plain: -json, flags: {-w: write value=~/.config/go/env}, operands: {"[NAME...]": }}
  get: {does: net unknown; edit value=go.mod, plain: -u, operands: {"[PACKAGE...]": }}
  install: {does: project; net unknown; write value=~/go/bin, operands: {"[PACKAGE...]": }}
  mod:
    subcommands:
      init: {does: write value=go.mod, operands: {"[NAME]": }}
      tidy download vendor: {does: net unknown; edit value=go.mod}
      verify graph why: {traits: readonly, operands: {"[PACKAGE...]": }}
