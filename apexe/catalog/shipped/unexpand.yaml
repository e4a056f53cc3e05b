summary: Turn spaces into tabs.
like: expand
plain: -a --all, --first-only
