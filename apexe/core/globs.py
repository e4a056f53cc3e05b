"""Globs over plain strings, and an index whose cost does not grow with their number."""

import fnmatch
import re
from collections.abc import Callable, Iterator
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
    return re.compile(fnmatch.translate(plain.replace("[^", "[!")), re.I * ignore_case).match


def matches(glob: str, text: str) -> bool:
    return bool(matcher(glob)(text)) if is_glob(glob) else glob == text


class GlobIndex(Generic[_T]):
    """Holds one value for each glob. A lookup tries only those that start or end like the text."""

    def __init__(self) -> None:
        self.values: dict[str, _T] = {}
        self._exact: dict[str, _T] = {}
        self._by_start: dict[int, dict[str, list[str]]] = {}
        self._by_end: dict[int, dict[str, list[str]]] = {}

    def setdefault(self, glob: str, value: _T) -> _T:
        if glob in self.values:
            return self.values[glob]
        self.values[glob] = value
        if special := _SPECIAL.search(glob):
            start, end = glob[: special.start()], re.split(r"[*?\]\\]", glob)[-1]
            by_end = len(end) > len(start) and "[" not in end
            table, key = (self._by_end, end) if by_end else (self._by_start, start)
            table.setdefault(len(key), {}).setdefault(key, []).append(glob)
        else:
            self._exact[glob] = value
        return value

    def find(self, text: str) -> Iterator[_T]:
        if text in self._exact:
            yield self._exact[text]
        for length, starts in self._by_start.items():
            for glob in starts.get(text[:length], ()):
                if glob[length:] == "*" or matcher(glob)(text):
                    yield self.values[glob]
        for length, ends in self._by_end.items():
            for glob in ends.get(text[-length:], ()):
                if glob[:-length] == "*" or matcher(glob)(text):
                    yield self.values[glob]
