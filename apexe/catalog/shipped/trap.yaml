summary: Run text when a signal arrives.
like: test
