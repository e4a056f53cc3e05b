summary: Move or rename files and folders.
contained: true
plain: -f --force, -i --interactive, -n --no-clobber, -v --verbose, -u, --update[=WHICH], -b, -h, -Z,
  --backup[=HOW], -T --no-target-directory, --strip-trailing-slashes
flags:
  -S --suffix SUFFIX: write unknown
  -t --target-directory FOLDER: destination folder
operands:
  SOURCE...: move
  DESTINATION:
    - absent if target_directory
    - destination unless no_target_directory
    - destination exact if no_target_directory
