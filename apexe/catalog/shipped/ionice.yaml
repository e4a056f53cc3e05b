summary: Run a command with another disk priority.
like: nice
plain: -c --class CLASS, -t --ignore
