summary: Log in to another machine, or run a command there.
needs: read value=~/.ssh
traits: open_world
syntax: ordered
does: code
plain: -l USER, -t, -T, -v, -q, -n, -N, -f, -A, -a, -X, -Y, -x, -C, -4, -6, -g, -M, -G, -c CIPHER, -e CHARACTER, -O COMMAND
flags:
  -p PORT: port
  -i FILE: read
  -F FILE: read; code
  -E FILE: write
  -S SOCKET: edit
  -J HOSTS: net split=,
  -L FORWARD: net unknown
  -R FORWARD: net unknown
  -D PORT: net unknown
  -W HOST: net
  -o OPTION: code skip=StrictHostKeyChecking*|BatchMode*|ConnectTimeout*|ServerAlive*|LogLevel*
  -V: about
operands:
  HOST: net
  "[COMMAND...]":
