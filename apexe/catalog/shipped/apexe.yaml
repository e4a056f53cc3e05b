summary: One policy file for every tool call an AI agent makes.
shared:
  - &files {--policy FILE: read match=*/*|*.*, --workspace FOLDER: path, --bindings-dir FOLDER: read tree}
subcommands:
  list: {traits: readonly, plain: "--format FORMAT, --available-only, --verbose", flags: *files}
  check:
    traits: readonly
    plain: --batch, --format FORMAT, --caller ID, --roles LIST
    # A policy can load middleware, which is code.
    flags: {<<: *files, --policy FILE: read match=*/*|*.*; project skip=apexe:*}
    operands: {"[TEXT]": }
