summary: Check Python's types.
syntax: exact
does: project
plain: --outputjson, --warnings, --stats, --level LEVEL, -p --project PATH
operands:
  "[PATH...]": read
