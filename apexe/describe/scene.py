"""What describing one call works with: where it stands, what it has found, what it may spend."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from apexe.catalog import Catalog
from apexe.core.call import Places
from apexe.core.effects import Effect, Word


@dataclass(slots=True)
class Budget:
    """What is left for one call. What does not fit in it is unknown."""

    text: int = 8 * 2**20
    """Characters of shell text, counting what is expanded or parsed again."""
    words: int = 100_000
    """Words that expansions produce."""
    commands: int = 10_000
    entries: int = 200_000
    """Folder entries looked at."""
    depth: int = 48
    """Levels of nesting."""
    exhausted: bool = False


@dataclass(frozen=True, slots=True)
class Setting:
    """What a command starts with."""

    cwd: str | None
    """Absolute, and as the shell spells it. None after a `cd` to somewhere unknown."""
    env: Mapping[str, str]
    """The environment that the call arrived with."""
    assigned: Mapping[str, Word] = field(default_factory=dict)
    """The variables that the call has set and exported, over `env`."""
    stdin: Word | None = None
    """What it reads from a pipe, a file or a heredoc. None if nothing is connected."""


@dataclass(slots=True)
class Scene:
    catalog: Catalog
    places: Places
    budget: Budget = field(default_factory=Budget)
    effects: list[Effect] = field(default_factory=list)
