"""The policy language: its two syntaxes, its model and the judge."""
