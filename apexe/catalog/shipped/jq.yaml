summary: Process JSON.
contained: true
traits: readonly idempotent
syntax: exact
language: queries.jq
plain: -r --raw-output, -j --join-output, -c --compact-output, -n --null-input, -s --slurp, -R --raw-input,
  -e --exit-status, -S --sort-keys, -C --color-output, -M --monochrome-output, -a --ascii-output, --tab,
  --indent N, --arg NAME VALUE, --argjson NAME VALUE, --args, --jsonargs, --stream, --seq, --unbuffered, --raw-output0
flags:
  -f --from-file FILE: read
  --slurpfile NAME FILE: read nth=2
  --rawfile NAME FILE: read nth=2
  --argfile NAME FILE: read nth=2
  -L FOLDER: read tree
operands:
  "[FILTER]": absent if from_file; read match='*import "*|*include "*|*import"*|*include"*' unknown
  "[FILE...]": read
