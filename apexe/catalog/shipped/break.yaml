summary: Leave a loop.
like: test
