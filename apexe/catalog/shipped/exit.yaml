summary: Leave the shell.
like: test
