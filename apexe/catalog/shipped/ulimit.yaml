summary: Show or set limits.
like: test
