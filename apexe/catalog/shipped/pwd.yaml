summary: Print the current folder.
traits: readonly idempotent
language: output.pwd
plain: -L, -P
