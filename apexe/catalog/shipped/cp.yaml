summary: Copy files and folders.
contained: true
traits: idempotent
plain: >-
  -r -R --recursive, -f --force, -i --interactive, -n --no-clobber, -p, -v --verbose, -d, -H,
  -P --no-dereference, -u, --update[=WHICH], --preserve[=WHAT], --no-preserve WHAT, --sparse WHEN,
  --reflink[=WHEN], --attributes-only, --copy-contents, --remove-destination, --debug, -c, -X, -Z,
  --strip-trailing-slashes, -x --one-file-system, --context[=CONTEXT], --parents, -b,
  --backup[=HOW], -T --no-target-directory, -l --link, -s --symbolic-link
flags:
  -a --archive: implies recursive
  -L --dereference: follows
  -S --suffix SUFFIX: write unknown
  -t --target-directory FOLDER: destination folder unless parents; destination parents if parents
operands:
  SOURCE...:
    - copy tree if recursive unless link symbolic_link
    - link tree if recursive only if link
    - link symbolic if symbolic_link
  DESTINATION:
    - absent if target_directory
    - destination unless no_target_directory parents
    - destination exact if no_target_directory
    - destination parents if parents
