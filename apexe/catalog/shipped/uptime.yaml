summary: Print how long the machine has run.
traits: readonly
plain: -p --pretty, -s --since
