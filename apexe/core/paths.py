"""Questions about resolved paths that need no file system."""


def is_within(path: str, *folders: str) -> bool:
    """Whether it is one of the folders, or lies beneath one."""
    return any(f"{path}/".startswith(f"{folder}/") for folder in folders)
