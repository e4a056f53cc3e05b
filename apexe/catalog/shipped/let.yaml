summary: Do arithmetic.
like: test
