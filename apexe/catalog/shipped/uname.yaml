summary: Print the system's name.
contained: true
traits: readonly idempotent
does: prints name unless all kernel_version operating_system
plain: -a --all, -s --kernel-name, -n --nodename, -r --kernel-release, -v --kernel-version, -m --machine,
  -p --processor, -i --hardware-platform, -o --operating-system
