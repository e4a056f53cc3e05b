summary: Run a command as another user.
syntax: ordered
plain: -u --user USER, -g --group GROUP, -n --non-interactive, -H --set-home, -S --stdin, -k --reset-timestamp,
  -v --validate, -l --list, -b --background, -p --prompt TEXT, -E, --preserve-env[=NAMES], -A --askpass
does: code
flags:
  -i --login: chdir unknown
  -s --shell: code
  -e --edit: write unknown
  -D --chdir FOLDER: chdir
operands:
  "[COMMAND...]": command assigns
