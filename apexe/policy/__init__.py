"""The policy language: its two syntaxes, its checks and its judge."""
