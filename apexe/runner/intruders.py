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


def _exists(path: str) -> bool | None:
    """None if a closed folder hides the answer."""
    try:
        posix.lstat(path)
    except OSError as error:
        return False if isinstance(error, FileNotFoundError | NotADirectoryError) else None
    return True


def _intruder(path: str, top: str, link: str | None) -> str | None:
    """The least that has to go, for the path to be as it was."""
    if link is not None:
        return top if link_at(top) != link else None
    for end in range(len(top), len(path)):
        # A link on the way could lead to a file that is written later, under another name.
        if path[end] == "/" and link_at(path[:end]):
            return path[:end]
    return {True: path, False: None, None: top}[_exists(path)]


def set_aside(lookouts: "Iterable[Lookout]") -> str:
    """Renames what has appeared, and says so. Nothing is deleted: a person may have made it."""
    said = ""
    for path, top, link in lookouts:
        if not (found := _intruder(path, top, link)):
            continue
        folder, aside = found.rpartition("/")[0], f"{found}.refused-{posix.urandom(3).hex()}"
        try:
            if not posix.access(folder, posix.W_OK | posix.X_OK):
                posix.chmod(folder, posix.stat(folder).st_mode | 0o700)
            if _exists(found):
                posix.rename(found, aside)
            if link is not None:
                posix.symlink(link, found)
            outcome = f"look at it as {aside!r}" if _exists(aside) else "it is restored"
        except OSError as error:
            outcome = f"it could not be moved away: {error.strerror}"
        said += f"apexe: a host's settings changed at {found!r} while the program ran; {outcome}\n"
    return said
