summary: Number lines.
contained: true
traits: readonly idempotent
plain: -b --body-numbering STYLE, -n --number-format FORMAT, -s --number-separator TEXT, -p --no-renumber,
  -w --number-width N, -v --starting-line-number N, -i --line-increment N, -d --section-delimiter TEXT,
  -f --footer-numbering STYLE, -h --header-numbering STYLE, -l --join-blank-lines N
operands:
  "[FILE...]": read
