summary: Set the shell's options or arguments.
like: test
