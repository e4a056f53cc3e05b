"""From a program's help, manual and completions to modules."""
