summary: Remove aliases.
like: test
