"""The entries that ship with apexe: one YAML file for each program, read when first needed."""

import os
from fnmatch import fnmatchcase
from functools import cache

from apexe.cache import Cache
from apexe.catalog.model import Command
from apexe.documents import Document

_FOLDER = os.path.dirname(__file__)


def lookup(name: str) -> Command | None:
    """The entry for a program, by its name or another that it goes by."""
    own = own_name(name)
    return _load(own) if own else None


def own_name(name: str, kept: Cache | None = None) -> str | None:
    """The name of the entry that covers the program."""
    if name in _files():
        return name
    aliases = _aliases(kept)
    globbed = (aliases[glob] for glob in aliases if "*" in glob and fnmatchcase(name, glob))
    return aliases.get(name) or next(globbed, None)


def names() -> list[str]:
    """The programs that have an entry of their own."""
    return sorted(_files())


@cache
def stamp() -> int:
    """Changes with any entry, since one may be `like` another."""
    return max(entry.stat().st_ctime_ns for entry in os.scandir(_FOLDER) if entry.is_file())


@cache
def _files() -> frozenset[str]:
    files = (name for name in os.listdir(_FOLDER) if name.endswith(".yaml") and name[0] != "_")
    return frozenset(name.removesuffix(".yaml") for name in files)


@cache
def _aliases(kept: Cache | None) -> dict[str, str]:
    return (
        kept.get("aliases", stamp(), lambda: _aliases(None))
        if kept
        else dict(_read("_aliases").data)
    )


@cache
def _load(name: str) -> Command:
    from apexe.catalog.entries import read_entry

    return read_entry(name, _read(name), lookup)


def _read(name: str) -> Document:
    return Document.read(f"{_FOLDER}/{name}.yaml", f"apexe:{name}.yaml")
