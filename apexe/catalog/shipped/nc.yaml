summary: Open a network connection.
traits: open_world
plain: -z, -v, -u, -n, -N, -k, -4, -6, -w SECONDS, -q SECONDS, -p PORT
flags:
  -l --listen: net unknown
  -e --exec PROGRAM: code
  -c --sh-exec COMMAND: code
  -x PROXY: net
operands:
  "[HOST]": net unless listen
  "[PORT...]": port
