summary: Query a SQLite database.
syntax: unbundled exact
does: code
plain: -header, -column, -csv, -json, -readonly, -line, -batch, -cmd TEXT
operands:
  "[DATABASE]": read skip=':memory:'; write skip=':memory:' unless readonly
  "[SQL...]":
