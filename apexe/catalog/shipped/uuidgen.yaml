summary: Print a new UUID.
traits: readonly
does: prints name
plain: -r --random, -t --time
