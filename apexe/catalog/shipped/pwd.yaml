summary: Print the current folder.
contained: true
traits: readonly idempotent
language: output.pwd
plain: -L, -P
