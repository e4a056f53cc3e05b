summary: Search compressed files.
like: grep
