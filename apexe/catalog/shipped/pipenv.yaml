summary: Manage Python projects.
like: poetry
