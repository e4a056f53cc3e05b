summary: Print the user's name.
traits: readonly idempotent
does: prints name
