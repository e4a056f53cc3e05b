summary: Compile C or C++.
syntax: exact
does: write value=a.out unless o c E S fsyntax_only; write value=. if c S unless o
plain: -c, -E, -S, -g[LEVEL], -O[LEVEL], -D MACRO, -U MACRO, -l NAME, -std STANDARD, -pedantic, -pthread, -shared, -static,
  -fPIC, -fsyntax-only, -fsanitize CHECKS, -march NAME, -w, -v, -x LANGUAGE, -MMD, -MP
flags:
  -o FILE: write stream
  -I FOLDER: list
  -L FOLDER: list
  -include FILE: read
  -W[WARNING]: code match=[alp],*
  -B FOLDER: code
  -wrapper COMMAND: code
  -fplugin FILE: code
  -specs FILE: code
operands:
  "[FILE...]": read; code match=@*
