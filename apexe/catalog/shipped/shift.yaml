summary: Drop the first arguments.
like: test
