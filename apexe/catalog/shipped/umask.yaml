summary: Set the mode of new files.
like: test
