"""The entries that ship with apexe: one YAML file for each program, read when first needed."""

import os
from fnmatch import fnmatchcase
from functools import cache

from apexe.catalog.entries import read_entry
from apexe.catalog.model import Command
from apexe.documents import Document

_FOLDER = os.path.dirname(__file__)


def lookup(name: str) -> Command | None:
    """The entry for a program, by its name or another that it goes by."""
    if name not in _files():
        aliases = _aliases()
        globbed = (aliases[glob] for glob in aliases if "*" in glob and fnmatchcase(name, glob))
        name = aliases.get(name) or next(globbed, "")
    return _load(name) if name in _files() else None


def names() -> list[str]:
    """The programs that have an entry of their own."""
    return sorted(_files())


@cache
def _files() -> frozenset[str]:
    parts = map(os.path.splitext, os.listdir(_FOLDER))
    return frozenset(name for name, suffix in parts if suffix == ".yaml" and name[0] != "_")


@cache
def _aliases() -> dict[str, str]:
    return dict(_read("_aliases").data)


@cache
def _load(name: str) -> Command:
    return read_entry(name, _read(name), lookup)


def _read(name: str) -> Document:
    return Document.read(f"{_FOLDER}/{name}.yaml", f"apexe:{name}.yaml")
