summary: Print the number of processors.
traits: readonly idempotent
does: prints number
plain: --all, --ignore N
