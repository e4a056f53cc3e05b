summary: Pass variables on to programs.
like: test
