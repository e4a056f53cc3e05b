summary: Signal processes.
syntax: lenient
language: processes
does: is readonly if l NUM=0; not readonly if signal n
plain: -s --signal SIGNAL, -n SIGNAL, -l, -NUM
operands:
  "[PROCESS...]":
