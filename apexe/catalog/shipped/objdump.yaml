summary: Describe or disassemble object files.
traits: readonly idempotent
plain: -d, -D --disassemble-all, --disassemble[=SYMBOL], -f --file-headers, -h --section-headers, -x --all-headers,
  -p --private-headers, -t --syms, -T --dynamic-syms, -r --reloc, -R --dynamic-reloc, -s --full-contents, -C,
  --demangle[=STYLE], -j --section NAME, -M --disassembler-options OPTIONS, -w --wide, --no-show-raw-insn
operands:
  "[FILE...]": read; read after=@; code match=@*
