summary: Print the terminal's name.
traits: readonly idempotent
plain: -s --silent
