summary: Print the locale.
traits: readonly idempotent
plain: -a --all-locales, -m --charmaps
