summary: Describe ELF files.
traits: readonly idempotent
plain: -a --all, -h --file-header, -l --program-headers --segments, -S --section-headers --sections, -e --headers,
  -s --syms --symbols, --dyn-syms, -n --notes, -r --relocs, -d --dynamic, -V --version-info, -W --wide,
  -x --hex-dump SECTION, -p --string-dump SECTION
operands:
  FILE...: read; read after=@; code match=@*
