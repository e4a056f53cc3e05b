"""Starting programs and seeing them end."""
