summary: Run a command with a virtual display.
like: nohup
plain: -a --auto-servernum, -n --server-num N
