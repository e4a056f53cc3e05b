summary: Run a project's commit hooks.
syntax: exact
subcommands:
  run: {does: project, plain: "-a --all-files, --files, -v --verbose, --show-diff-on-failure", operands: {"[ARGUMENT...]": }}
  install: {does: write value=.git/hooks/pre-commit, plain: "-t --hook-type TYPE, --install-hooks"}
  autoupdate: {does: net unknown; edit value=.pre-commit-config.yaml}
