summary: Make links.
contained: true
language: output.ln
plain: -s --symbolic, -f --force, -i --interactive, -v --verbose, -n -h --no-dereference, -r --relative,
  -T --no-target-directory, -L --logical, -P --physical, -b, --backup[=HOW], -d -F --directory
flags:
  -t --target-directory FOLDER: destination folder
operands:
  SOURCE...: link symbolic if symbolic unless relative; link unless symbolic; link if relative
  DESTINATION:
    - absent if target_directory
    - destination unless no_target_directory
    - destination exact if no_target_directory no_dereference
