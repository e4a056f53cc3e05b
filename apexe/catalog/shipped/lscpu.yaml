summary: Describe the processors.
traits: readonly idempotent
plain: -e, -p, -J --json
