summary: See whether a host answers.
traits: readonly open_world
plain: -c N, -i SECONDS, -W SECONDS, -w SECONDS, -t N, -s N, -q, -n, -v, -o, -a, -D, -4, -6, -I INTERFACE
operands:
  HOST: net
