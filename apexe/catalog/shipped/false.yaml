summary: Do nothing, and fail.
like: test
