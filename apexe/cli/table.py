"""Columns of text for a terminal."""

from collections.abc import Iterable, Sequence

from apexe.core.text import printable


def table(rows: Iterable[Sequence[str]], indent: str = "") -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 72) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)) for row in cells)
    return "\n".join(indent + line.rstrip() for line in lines)
