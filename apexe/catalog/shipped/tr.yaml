summary: Replace or delete characters.
contained: true
traits: readonly idempotent
syntax: ordered lenient
plain: -c -C --complement, -d --delete, -s --squeeze-repeats, -t --truncate-set1, -u
operands:
  "[SET...]":
