summary: Clear the terminal.
traits: readonly idempotent
