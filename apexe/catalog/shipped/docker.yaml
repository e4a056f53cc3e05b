summary: Build and run containers.
needs: read value=~/.docker; write value=/run/docker.sock
syntax: exact ordered
flags:
  -H --host URL: net
  -c --context NAME: target; net unknown
  --config FOLDER: code
  -v --version: about
shared:
  - &names {"[NAME...]": }
  - &shows
    traits: readonly
    plain: -a --all, -q --quiet, --format FORMAT, -f --filter FILTER, --no-trunc, -s --size, --no-stream, -l --latest, -n --last N
    operands: *names
  - &logs {traits: readonly, plain: "-f --follow, -n --tail N, --since TIME, --until TIME, -t --timestamps, --no-color", operands: *names}
  - &removes {traits: destructive, plain: "-f --force, -v --volumes, -a --all, --filter FILTER", operands: *names}
  - &controls {plain: "-t --time --timeout N, -s --signal SIGNAL", operands: *names}
  - &starts {does: code, plain: "-a --attach, -i --interactive, -t --time N", operands: *names}
  - &run
    syntax: ordered
    does: code
    plain: --rm, -d --detach, -i --interactive, -t --tty, -T, --name NAME, -e --env SETTING, -p --publish PORTS, -w --workdir FOLDER,
      -u --user USER, --network --net NAME, --entrypoint PROGRAM, --platform NAME, -m --memory SIZE, --cpus N, --restart POLICY,
      -l --label LABEL, --init, --read-only, -h --hostname NAME, --no-deps, --pull WHEN, --gpus WHICH
    flags:
      -v --volume MOUNT: "edit tree upto=':' match=[/.~]* skip=*:ro; read tree upto=':' match=[/.~]*:ro"
      --mount MOUNT: edit tree split=, after=source=; edit tree split=, after=src=
      --env-file FILE: read
      --privileged: code; write unknown
      --device DEVICE: "edit upto=':'"
      --pid NAMESPACE: code
      --cap-add NAME: code
    operands: {IMAGE: , "[COMMAND...]": }
  - &build
    does: project
    plain: -t --tag NAME, --build-arg SETTING, --target STAGE, --no-cache, --pull, -q --quiet, --platform NAME, --progress TYPE, --load, --label LABEL
    flags: {-f --file FILE: read, --push: net unknown, --secret SECRET: "read split=, after=src=", -o --output WHERE: write unknown, --ssh AGENT: code}
    operands: {CONTEXT: read remote}
subcommands:
  ps: *shows
  images: *shows
  inspect: *shows
  info: *shows
  version: *shows
  stats: *shows
  top: *shows
  port: *shows
  history: *shows
  logs: *logs
  run: *run
  create: *run
  exec: *run
  build: *build
  buildx: {subcommands: {build: *build, ls: *shows}}
  start: *starts
  restart: *starts
  stop: *controls
  kill: *controls
  tag: {operands: *names}
  rm: *removes
  rmi: *removes
  pull: {does: net unknown, plain: "-q --quiet, --platform NAME", operands: *names}
  push: {does: net unknown, plain: "-q --quiet, -a --all-tags", operands: {NAME: target}}
  login: {does: net unknown; write value=~/.docker/config.json, plain: "-u --username USER, -p --password TEXT, --password-stdin", operands: *names}
  cp: {plain: "-a --archive, -q --quiet", operands: {SOURCE: "read tree skip=*:*", DESTINATION: "write anything skip=*:*"}}
  save: {traits: readonly, flags: {-o --output FILE: write}, operands: *names}
  load: {flags: {-i --input FILE: read}}
  container: &objects
    subcommands: {ls list ps: *shows, inspect: *shows, rm remove: *removes, prune: *removes, df: *shows, logs: *logs, stop: *controls}
  image: *objects
  volume: *objects
  network: *objects
  system: *objects
  builder: *objects
  compose:
    syntax: ordered
    plain: -p --project-name NAME, --profile NAME
    flags: {-f --file FILE: read, --env-file FILE: read, --project-directory FOLDER: read}
    subcommands:
      ps: *shows
      ls: *shows
      logs: *logs
      config: {does: read value=.env, plain: "-q --quiet, --services"}
      up: {does: project, plain: "-d --detach, --build, --force-recreate, --remove-orphans, --wait, --no-deps", operands: *names}
      build: {does: project, plain: "--no-cache, --pull", operands: *names}
      down: {plain: "--remove-orphans, -t --timeout N", flags: {-v --volumes: escalates, --rmi WHICH: escalates}, operands: *names}
      run: *run
      exec: *run
      start: *starts
      restart: *starts
      stop: *controls
      rm: *removes
      pull: {does: net unknown, operands: *names}
      push: {does: net unknown, operands: *names}
