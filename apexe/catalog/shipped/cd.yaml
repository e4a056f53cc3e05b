summary: Change the shell's folder.
traits: readonly idempotent
plain: -L, -P, -e
operands:
  "[FOLDER]": path
