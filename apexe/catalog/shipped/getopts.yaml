summary: Read the next option.
like: test
