"""What describing one call works with: where it stands, what it has found, what it may spend."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from apexe.catalog import Catalog
from apexe.core.call import Places
from apexe.core.effects import Effect, RunEffect, Word
from apexe.describe.words import either

if TYPE_CHECKING:
    from apexe.describe.languages.git_index import Index
    from apexe.describe.run import Run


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
    seconds: float = 5
    """For reading archives and walking slow disks."""
    started: float = field(default_factory=time.monotonic)
    exhausted: bool = False

    def spend(self, what: str, amount: int = 1) -> bool:
        """Whether that much was left."""
        left: int = getattr(self, what) - amount
        setattr(self, what, left)
        if left < 0 or (what == "entries" and time.monotonic() - self.started > self.seconds):
            self.exhausted = True
            return False
        return True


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

    def variable(self, name: str) -> Word | None:
        return self.assigned.get(name, self.env.get(name))


@dataclass(slots=True)
class Scene:
    catalog: Catalog
    places: Places
    budget: Budget = field(default_factory=Budget)
    effects: list[Effect] = field(default_factory=list)
    unsettled: set[str] = field(default_factory=set)
    """What the call links, moves or unpacks. Where these lead cannot be seen beforehand."""
    made: dict[str, bool] = field(default_factory=dict)
    """What the call has written so far, and whether each is a folder."""
    switched: dict[str, Word] = field(default_factory=dict)
    """Choices that the call has changed and that outlast a command: a branch, a context."""
    copies: dict[str, set[str]] = field(default_factory=dict)
    """For each variable that the call sets, those whose values may have gone into it."""
    git_changes: list["Run"] = field(default_factory=list)
    """The git commands so far that may change what a later one prints."""
    git_indexes: dict[str, "Index"] = field(default_factory=dict)
    """By path, so that a call reads and compares each only once."""

    def switch(self, key: str, choice: Word) -> None:
        self.switched[key] = either(self.switched.get(key, choice), choice)

    def run_unknown(self) -> None:
        """Something runs that cannot be seen."""
        self.effects.append(RunEffect("run", None))
