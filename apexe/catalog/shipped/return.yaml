summary: Leave a function.
like: test
