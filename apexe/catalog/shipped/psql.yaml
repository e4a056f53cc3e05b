summary: Query a PostgreSQL database.
traits: open_world
does: code
plain: -U --username USER, -d --dbname NAME, -c --command SQL, -t --tuples-only, -A --no-align, -l --list, -X, -q --quiet
flags:
  -h --host HOST: net
  -p --port PORT: port
  -f --file FILE: read
  -o --output FILE: write
operands:
  "[DATABASE...]": net url
