summary: Move files to and from another machine.
like: scp
does: code
operands:
  HOST: net
