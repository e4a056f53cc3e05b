summary: The Z shell. Only what it shares with bash is read.
like: bash
