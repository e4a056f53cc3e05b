summary: Lint Python.
syntax: exact
does: project
plain: -E --errors-only, -d --disable RULES, -e --enable RULES, -j --jobs N, -f --output-format FORMAT, --fail-under N
flags:
  --rcfile FILE: read
  --output FILE: write
  --init-hook CODE: code
operands:
  "[PATH...]": read
