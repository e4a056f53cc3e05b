"""Globs over plain strings, and an index whose cost does not grow with their number."""

import fnmatch
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

_T = TypeVar("_T")
_SPECIAL = re.compile(r"[*?\[\\]")


def is_glob(text: str) -> bool:
    return _SPECIAL.search(text) is not None


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


@lru_cache(4096)
def matcher(glob: str, ignore_case: bool = False) -> Callable[[str], object]:
    """`*` crosses every character, and a backslash makes the next one plain."""
    plain = re.sub(r"\\(.)", lambda m: f"[{m[1]}]" if m[1] in "*?[" else m[1], glob, flags=re.S)
    # fnmatch would search the rest anew for each bracket that is never closed, so those are hidden.
    head, bracket, tail = plain.replace("[^", "[!").rpartition("]")
    expression = fnmatch.translate(head + bracket + tail.replace("[", "\0"))
    return re.compile(expression.replace("\0", r"\["), re.I * ignore_case).match


def matches(glob: str, text: str) -> bool:
    return bool(matcher(glob)(text)) if is_glob(glob) else glob == text


class GlobIndex(Generic[_T]):
    """Holds one value for each glob. A lookup tries only those that start or end like the text."""

    def __init__(self) -> None:
        self.values: dict[str, _T] = {}
        self._exact: dict[str, _T] = {}
        # By the outermost character of the plain part, then by its length, then by itself.
        self._by_start: dict[str, dict[int, dict[str, list[str]]]] = {}
        self._by_end: dict[str, dict[int, dict[str, list[str]]]] = {}
        self._unanchored: list[str] = []

    def setdefault(self, glob: str, value: _T) -> _T:
        if glob in self.values:
            return self.values[glob]
        self.values[glob] = value
        if not (special := _SPECIAL.search(glob)):
            self._exact[glob] = value
            return value
        start, end = glob[: special.start()], re.split(r"[*?\]\\]", glob)[-1]
        if len(end) > len(start) and "[" not in end:
            lengths, key = self._by_end.setdefault(end[-1], {}), end
        elif start:
            lengths, key = self._by_start.setdefault(start[0], {}), start
        else:
            self._unanchored.append(glob)
            return value
        lengths.setdefault(len(key), {}).setdefault(key, []).append(glob)
        return value

    def find(self, text: str) -> list[_T]:
        found = [self._exact[text]] if text in self._exact else []
        if lengths := self._by_start.get(text[:1]):
            for length, starts in lengths.items():
                for glob in starts.get(text[:length], ()):
                    if glob[length:] == "*" or matcher(glob)(text):
                        found.append(self.values[glob])
        if lengths := self._by_end.get(text[-1:]):
            for length, ends in lengths.items():
                for glob in ends.get(text[-length:], ()):
                    if glob[:-length] == "*" or matcher(glob)(text):
                        found.append(self.values[glob])
        for glob in self._unanchored:
            if glob == "*" or matcher(glob)(text):
                found.append(self.values[glob])
        return found
