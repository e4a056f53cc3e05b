summary: Print the machine's architecture.
traits: readonly idempotent
does: prints name
