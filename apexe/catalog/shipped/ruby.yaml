summary: The Ruby interpreter.
like: perl
flags:
  -r LIBRARY: code
