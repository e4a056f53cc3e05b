summary: Show the shell's history.
traits: readonly
does: write value=~/.bash_history if a w unless file
plain: -a, -w, -r, -n, -c, -d OFFSET
operands:
  "[FILE]": write if a w; read if r n
