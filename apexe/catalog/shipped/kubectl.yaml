summary: Work with a Kubernetes cluster.
needs: write value=~/.kube
syntax: exact inherits
language: contexts.kubernetes
does: net unknown unless /config /kustomize client
plain: -n --namespace NAME, --context NAME, --cluster NAME, --user NAME, --as USER, --request-timeout TIME, -v N, -o --output FORMAT,
  -l --selector LABELS, -A --all-namespaces, --field-selector FIELDS, --insecure-skip-tls-verify, --token TOKEN
flags:
  --kubeconfig FILE: read; code
  -s --server URL: net
shared:
  - &names {"[NAME...]": }
  - &files {-f --filename FILE: read tree remote; repeats, -k --kustomize FOLDER: read tree remote}
  - &shows
    traits: readonly
    plain: -w --watch, --show-labels, --no-headers, --sort-by FIELD, --ignore-not-found, -L --label-columns LIST, --containers,
      --recursive, --client, --for CONDITION, --timeout TIME, --all, --list, --revision N
    flags: *files
    operands: *names
  - &changes
    plain: --dry-run[=HOW], -R --recursive, --all, --overwrite, --server-side, --force-conflicts, --replicas N, --image NAME, --type TYPE,
      -p --patch TEXT, --from-literal PAIR, --record, --wait, --timeout TIME, --to-revision N, --port N, --validate[=HOW]
    flags: {<<: *files, --force: escalates, --prune: escalates, --from-file FILE: read tree skip=*=*; read past==, --from-env-file FILE: read}
    operands: *names
  - &removes
    traits: destructive
    plain: --all, --force, --now, --grace-period N, --cascade[=HOW], --ignore-not-found, --wait, --dry-run[=HOW], --timeout TIME,
      -R --recursive, --ignore-daemonsets, --delete-emptydir-data
    flags: *files
    operands: *names
  - &enters {does: code, plain: "-i --stdin, -t --tty, -c --container NAME, --image NAME, --rm, --restart POLICY, --address ADDRESS", operands: *names}
subcommands:
  get: *shows
  describe: *shows
  top: *shows
  explain: *shows
  diff: *shows
  wait: *shows
  events: *shows
  version: *shows
  cluster-info: *shows
  api-resources: *shows
  kustomize: {traits: readonly, operands: {"[FOLDER]": read tree remote default=.}}
  logs: {traits: readonly, plain: "-f --follow, -p --previous, -c --container NAME, --tail N, --since TIME, --timestamps, --all-containers", operands: *names}
  auth: {subcommands: {can-i: *shows, whoami: *shows}}
  apply: *changes
  create: *changes
  replace: *changes
  patch: *changes
  scale: *changes
  set: *changes
  label: *changes
  annotate: *changes
  expose: *changes
  cordon: *changes
  uncordon: *changes
  taint: *changes
  rollout: {subcommands: {status: *shows, history: *shows, restart: *changes, undo: *changes, pause: *changes, resume: *changes}}
  delete: *removes
  drain: *removes
  edit: *enters
  exec: *enters
  run: *enters
  debug: *enters
  attach: *enters
  port-forward: *enters
  cp: {plain: -c --container NAME, operands: {SOURCE: "read tree skip=*:*", DESTINATION: "write anything skip=*:*"}}
  config:
    subcommands:
      current-context: {traits: readonly}
      get-contexts: {traits: readonly, operands: *names}
      view: {traits: readonly, plain: --minify, flags: {--raw --flatten: read value=~/.kube/config}}
      use-context use: &edits {does: write value=~/.kube/config, plain: --current, operands: *names}
      set-context: *edits
      set: *edits
