summary: Run a shell as another user.
does: code
plain: -m -p --preserve-environment
flags:
  -l - --login: chdir unknown
  -c --command TEXT: shell
  -s --shell PROGRAM: code
operands:
  "[USER...]":
