summary: Copy files and set their mode.
traits: idempotent
plain: -m --mode MODE, -o --owner USER, -g --group GROUP, -D, -d --directory, -c, -C --compare, -b,
  -p --preserve-timestamps, -s --strip, -v --verbose, -T --no-target-directory, --backup[=HOW]
flags:
  -t --target-directory FOLDER: destination folder
  --strip-program PROGRAM: run
operands:
  SOURCE...: copy unless directory; write if directory
  DESTINATION: absent if target_directory directory; destination
