"""One policy file for every tool call an AI agent makes."""

__version__ = "0.1.0"
