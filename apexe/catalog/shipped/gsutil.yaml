summary: Work with Google Cloud Storage.
traits: open_world
does: net unknown
plain: -m, -q
subcommands:
  ls cat du stat: {traits: readonly, plain: "-l, -r, -h, -s", operands: {"[URL...]": }}
  cp rsync: {plain: "-r -R, -n", flags: {-d: escalates}, operands: {SOURCE...: copy remote tree, DESTINATION: destination remote stream}}
  rm rb: {traits: destructive, plain: "-r -R, -f, -a", operands: {"[URL...]": }}
