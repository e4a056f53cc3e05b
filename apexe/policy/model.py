"""A whole policy: its files joined, and every name replaced by its value."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from apexe.core.call import Caller
from apexe.core.decision import Verdict
from apexe.core.errors import Position
from apexe.core.frozen import FrozenDict
from apexe.policy.syntax import Expression, Text

PATH_EFFECTS = ("read", "write", "delete")
EFFECTS = (*PATH_EFFECTS, "run", "net", "use", "tool")
MEANINGS = (*PATH_EFFECTS, "net", "shell", "use")
CASE_FORMS = ("shell", "call", *EFFECTS)


class Rule(NamedTuple):
    verdict: Verdict
    kinds: tuple[str, ...]
    patterns: tuple[Text, ...] | None
    """None covers everything."""
    exceptions: tuple[Text, ...]
    condition: Expression | None
    because: str
    position: Position

    @property
    def label(self) -> str:
        return f"{os.path.basename(self.position.source.name)}:{self.position.line}"


class StageSpec(NamedTuple):
    name: str
    options: Mapping[str, Any] = FrozenDict()
    condition: Expression | None = None
    required: bool = False
    position: Position | None = None
    option_positions: Mapping[str, Position] = FrozenDict()
    folder: str = "/"
    """Where the file that names it lies."""


class Plugin(NamedTuple):
    reference: str
    folder: str
    position: Position


class ToolMap(NamedTuple):
    pattern: str
    meanings: tuple[tuple[str, str], ...]
    """Each is one of MEANINGS with an argument's dotted name, or for `use` its kind."""
    position: Position


class Case(NamedTuple):
    verdict: Verdict
    form: str
    subject: str
    args: Mapping[str, Any]
    caller: Caller
    position: Position


class PolicyTest(NamedTuple):
    name: str
    cases: tuple[Case, ...]
    position: Position
    included: bool
    """It stands in an included file, whose verdicts the including one may tighten."""
    given: Mapping[str, Any] = FrozenDict()
    """Its fixture: `files`, `branch` and `env`."""


class Policy(NamedTuple):
    name: str
    """An absolute path, or `apexe:NAME`."""
    files: tuple[str, ...]
    digest: str
    default: Verdict
    rules: tuple[Rule, ...]
    chain: tuple[StageSpec, ...] | None
    """None if no file has one."""
    chain_position: Position | None
    plugins: Mapping[str, Plugin]
    maps: tuple[ToolMap, ...]
    tests: tuple[PolicyTest, ...]
    read_ns: int = 0
    """The time just before its files were read."""
    managed: bool = False
    """The machine's managed policy has rules that ask or deny."""
