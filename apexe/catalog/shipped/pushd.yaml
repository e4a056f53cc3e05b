summary: Change the shell's folder, and remember the last.
traits: readonly
syntax: lenient
plain: -n
operands:
  "[FOLDER]": path
