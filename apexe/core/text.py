"""Small helpers for messages that quote other people's text."""

from collections.abc import Iterable


def printable(text: str) -> str:
    """Escape whatever could start a line, move a cursor or turn text around."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def did_you_mean(name: str, names: Iterable[str], likeness: float = 0.6) -> str:
    """A suggestion of the nearest name, or "" if none is near."""
    from difflib import get_close_matches

    by_folded = {known.casefold(): known for known in names}
    nearest = get_close_matches(name.casefold()[:100], by_folded, n=1, cutoff=likeness)
    return f"did you mean `{by_folded[nearest[0]]}`?" if nearest else ""
