summary: Run a command with other buffering.
like: nohup
plain: -i --input MODE, -o --output MODE, -e --error MODE
