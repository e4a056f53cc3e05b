summary: Run a command, and say how long it took.
like: nohup
plain: -p --portability, -v --verbose, -f --format FORMAT, -a --append, -q --quiet, -l, -h
flags:
  -o --output FILE: write
