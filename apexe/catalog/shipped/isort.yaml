summary: Sort Python imports.
like: black
plain: -c --check --check-only, --profile NAME
