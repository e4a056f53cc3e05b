summary: Run a command without buffering.
like: nohup
plain: -p
