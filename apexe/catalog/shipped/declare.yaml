summary: Set variables and their attributes.
like: test
