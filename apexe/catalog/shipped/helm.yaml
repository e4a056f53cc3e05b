summary: Manage the releases in a Kubernetes cluster.
needs: read value=~/.kube
syntax: exact inherits
language: contexts.kubernetes
does: net unknown unless /template /lint /version /create /package
plain: -n --namespace NAME, --kube-context NAME, --kube-apiserver URL, --debug, -o --output FORMAT
flags:
  --kubeconfig FILE: read; code
shared:
  - &names {"[NAME...]": }
  - &shows {traits: readonly, plain: "-A --all-namespaces, -a --all, --short, --revision N", operands: *names}
  - &values {-f --values FILE: read remote, --set-file SETTING: read past==, --post-renderer PROGRAM: run, --force: escalates}
  - &installs
    plain: &options --set SETTING, --set-string SETTING, --version VERSION, -i --install, --create-namespace, --wait, --atomic,
      --timeout TIME, --dry-run[=HOW], --reuse-values
    flags: *values
    operands: {"[NAME...]": "read tree match=.*|/*"}
subcommands:
  list ls: *shows
  status: *shows
  get: *shows
  history: *shows
  show: *shows
  search: *shows
  version: *shows
  template: &renders {traits: readonly, plain: *options, flags: *values, operands: {"[NAME...]": "read tree match=.*|/*"}}
  lint: *renders
  create: {operands: {FOLDER: write}}
  package: {does: write value=., operands: {FOLDER...: read tree}}
  install: *installs
  upgrade: *installs
  rollback: *installs
  uninstall delete del un: {traits: destructive, plain: "--wait, --keep-history, --dry-run", operands: *names}
