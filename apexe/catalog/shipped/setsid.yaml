summary: Run a command in a new session.
like: nohup
plain: -f --fork, -w --wait, -c --ctty
