summary: Build a project.
syntax: exact
does: project
plain: -q --quiet, -i --info, --offline, --no-daemon, --stacktrace, --tests PATTERN, -x --exclude-task NAME, -P SETTING, --continue
flags:
  -I --init-script FILE: read; code
  -p --project-dir FOLDER: chdir; read value=.
operands:
  "[TASK...]": net match=*publish*|*upload* unknown
