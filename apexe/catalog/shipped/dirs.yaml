summary: List the remembered folders.
traits: readonly idempotent
plain: -l, -p, -v
