summary: Set variables for good.
like: test
