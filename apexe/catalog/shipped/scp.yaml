summary: Copy files between machines.
needs: read value=~/.ssh
plain: -r, -p, -q, -v, -C, -B, -O, -T, -3, -4, -6, -l LIMIT, -c CIPHER
does: follows
flags:
  -P PORT: port
  -i FILE: read
  -F FILE: read; code
  -J HOSTS: net split=,
  -S PROGRAM: run
  -o OPTION: code skip=StrictHostKeyChecking*|BatchMode*|ConnectTimeout*|ServerAlive*|LogLevel*
operands:
  SOURCE...: copy remote tree if r
  DESTINATION: destination remote
