"""A call's effects: shell text, command lines and tool arguments."""
