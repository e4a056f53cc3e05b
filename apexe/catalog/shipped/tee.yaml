summary: Copy input to files and to output.
contained: true
traits: readonly
does: prints input
plain: -a --append, -i --ignore-interrupts, -p, --output-error[=MODE]
operands:
  "[FILE...]": write
