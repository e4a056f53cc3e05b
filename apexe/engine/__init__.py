"""Policy, catalog and chain, put together."""
