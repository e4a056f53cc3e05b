summary: Do nothing, successfully.
like: test
