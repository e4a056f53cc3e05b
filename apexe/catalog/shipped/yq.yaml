summary: Process YAML.
traits: readonly idempotent
syntax: exact
language: queries.yq
plain: -i --inplace --in-place, -o --output-format FORMAT, -p --input-format FORMAT, -P --prettyPrint, -r, -j,
  -y, -Y, -c, -n --null-input, -e --exit-status, -I --indent N, -N --no-doc, -M --no-colors, -C --colors,
  --arg NAME VALUE
flags:
  --from-file FILE: read; code
  -s --split-exp EXPRESSION: write unknown
operands:
  "[WORD...]":
    - read match='*load(*|*load_*(*|*load (*|*eval(*|*system(*' unknown
    - read skip='.|e|eval|ea|eval-all|*[ =|]*'
    - write skip='.|e|eval|ea|eval-all|*[ =|]*' if inplace
