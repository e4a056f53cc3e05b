summary: Python's module that makes virtual environments.
plain: --system-site-packages, --without-pip, --upgrade, --copies, --symlinks, --prompt TEXT
flags:
  --clear: escalates
  --upgrade-deps: net unknown
operands:
  FOLDER...: write; delete tree only if clear
