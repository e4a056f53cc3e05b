summary: Manage JavaScript packages, and run a project's scripts.
like: npm
plain: -r --recursive, -F --filter NAME, --parallel
flags:
  --dir --cwd FOLDER: chdir; read value=.
subcommands:
  exec: {syntax: ordered, operands: {COMMAND...: command}}
  dlx: {syntax: ordered, does: project; net unknown, operands: {COMMAND...: command}}
  build: &script {does: project, operands: {"[ARGUMENT...]": }}
  dev: *script
  lint: *script
  format: *script
  typecheck: *script
  check: *script
