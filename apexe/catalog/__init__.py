"""What programs' arguments are, and what they do."""

from collections.abc import Callable

from apexe.catalog.model import Command

Lookup = Callable[[str], Command | None]


class Catalog:
    """Finds a program's entry by name. The first source that has one wins."""

    def __init__(self, *sources: Lookup) -> None:
        self._sources = sources
        self._found: dict[str, Command] = {}

    def get(self, name: str) -> Command | None:
        if name not in self._found:
            entry = next(filter(None, (source(name) for source in self._sources)), None)
            if entry is None:
                return None
            self._found[name] = entry
        return self._found[name]
