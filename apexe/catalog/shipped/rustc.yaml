summary: Compile Rust.
syntax: exact
does: project
plain: -O, -g, --edition YEAR, --explain CODE, --test
flags:
  -o FILE: write
  -C OPTION: code match=link*
  -V --version: about
operands:
  "[FILE]": read
