summary: Signal processes by program.
like: pkill
