"""Undoes what no mount can prevent: a program making a host's settings where there were none.

A shim imports this, so it imports only what is built in.
"""

import posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

Lookout = tuple[str, str, str | None]
"""A closed path; the first part of it that is missing or a link; and where that link leads."""


def link_at(path: str) -> str | None:
    try:
        return posix.readlink(path)
    except OSError:
        return None


def _may_exist(path: str) -> bool:
    try:
        posix.lstat(path)
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return True


def _has_intruder(path: str, top: str, link: str | None) -> bool:
    if link is not None:
        return link_at(top) != link
    # A link on the way could lead to a file that is written later, under another name.
    ends = range(len(top), len(path))
    return _may_exist(path) or any(link_at(path[:end]) for end in ends if path[end] == "/")


def set_aside(lookouts: "Iterable[Lookout]") -> str:
    """Renames what has appeared, and says so. Nothing is deleted: a person may have made it."""
    said = ""
    for path, top, link in lookouts:
        if not _has_intruder(path, top, link):
            continue
        folder, aside = top.rpartition("/")[0], f"{top}.refused-{posix.urandom(3).hex()}"
        try:
            if not posix.access(folder, posix.W_OK | posix.X_OK):
                posix.chmod(folder, posix.stat(folder).st_mode | 0o700)
            if _may_exist(top):
                posix.rename(top, aside)
            if link is not None:
                posix.symlink(link, top)
            outcome = f"it is now {aside!r}" if _may_exist(aside) else "it is restored"
        except OSError as error:
            outcome = f"it could not be moved away: {error.strerror}"
        said += f"apexe: a program may not change a host's settings at {top!r}; {outcome}\n"
    return said
