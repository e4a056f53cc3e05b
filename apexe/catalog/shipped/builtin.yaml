summary: Run a built-in.
like: nohup
