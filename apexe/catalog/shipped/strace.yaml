summary: Run a command, and print its system calls.
like: nohup
plain: -f --follow-forks, -c --summary-only, -t, -T, -r, -y, -q, -v, -s --string-limit N, -P PATH
flags:
  -o --output FILE: write skip=[|!]*; code match=[|!]*
  -e EXPRESSION: code match=inject*|fault*
  -E --env SETTING: code
  -p --attach PID: code
