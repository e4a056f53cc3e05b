summary: Open a network connection.
traits: open_world
does: code
operands:
  HOST: net
  "[PORT]": port
