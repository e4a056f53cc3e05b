summary: The Bourne-again shell.
traits: readonly idempotent
syntax: ordered exact
language: launchers.shell
plain: -c, -s, -e, -u, -x, -v, -n, -l --login, -E, -T, -C, --norc, --noprofile, --posix
flags:
  -o OPTION: code skip=pipefail|errexit|nounset|xtrace|noclobber|errtrace|verbose
  -O OPTION: code
  -i: code
  --rcfile --init-file FILE: read; code
operands:
  "[ARGUMENT...]":
