summary: Run a command under another root folder.
syntax: ordered
does: code; write unknown
operands:
  ROOT:
  "[COMMAND...]": command
