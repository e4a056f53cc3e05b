summary: The POSIX shell.
like: bash
