summary: Publish Python packages.
syntax: exact
subcommands:
  check: {traits: readonly idempotent, plain: --strict, operands: {FILE...: read}}
  upload: {does: net unknown, plain: "-r --repository NAME, --skip-existing", operands: {FILE...: read}}
