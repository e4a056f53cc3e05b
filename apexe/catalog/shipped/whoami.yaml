summary: Print the user's name.
contained: true
traits: readonly idempotent
does: prints name
