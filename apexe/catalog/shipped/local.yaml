summary: Set a function's own variables.
like: test
