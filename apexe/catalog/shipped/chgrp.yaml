summary: Change the group of files.
like: chown
