summary: Build and test a .NET project.
syntax: exact unbundled
shared:
  - &builds
    does: project
    plain: -c --configuration NAME, --no-restore, --no-build, -v --verbosity LEVEL, --filter EXPRESSION, --project PATH
    flags: {-o --output FOLDER: write}
    operands: {"[ARGUMENT...]": }
subcommands: {build: *builds, test: *builds, run: *builds, format: *builds, restore: {does: project; net unknown}}
