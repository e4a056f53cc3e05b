summary: Run a command while the machine stays awake.
like: nohup
plain: -d, -i, -m, -s, -u, -t SECONDS
