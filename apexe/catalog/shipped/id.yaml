summary: Print a user's ids.
contained: true
traits: readonly idempotent
does: prints name if user group
plain: -u --user, -g --group, -G --groups, -n --name, -r --real
operands:
  "[ACCOUNT]":
