summary: List the symbols of object files.
traits: readonly idempotent
plain: -a --debug-syms, -g --extern-only, -D --dynamic, -u --undefined-only, -C, --demangle[=STYLE],
  -n --numeric-sort, -S --print-size, --size-sort, --defined-only, -A --print-file-name
operands:
  "[FILE...]": read; read after=@
