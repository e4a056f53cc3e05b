"""Shell text to effects. docs/shell.md says what is seen and what is not."""

from apexe.describe.shell.evaluator import describe_shell

__all__ = ["describe_shell"]
