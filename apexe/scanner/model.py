"""What a scan has found, with where each part came from."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from apexe.catalog.model import Takes

PARSER_GROUP = "apexe.help_parsers"


@dataclass
class ScannedFlag:
    spellings: list[str]
    takes: Takes = "none"
    placeholder: str = ""
    description: str = ""
    repeats: bool = False
    required: bool = False
    arity: int = 1
    greedy: bool = False
    attached: bool = False
    """It is shown as `--flag=VALUE`."""
    sources: set[str] = field(default_factory=set)
    """Any of "help", "man", "completion" and "overlay"."""
    stated: dict[str, Any] = field(default_factory=dict)
    """What an overlay says of it."""

    @property
    def confidence(self) -> str:
        if "overlay" in self.sources:
            return "verified"
        return (
            "high" if "completion" in self.sources else "medium" if len(self.sources) > 1 else "low"
        )


@dataclass
class ScannedOperand:
    name: str
    required: bool = False
    repeats: bool = False
    description: str = ""
    stated: dict[str, Any] = field(default_factory=dict)


@dataclass
class Page:
    """One command's help, or its manual."""

    description: str = ""
    flags: list[ScannedFlag] = field(default_factory=list)
    operands: list[ScannedOperand] = field(default_factory=list)
    subcommands: dict[str, str] = field(default_factory=dict)
    """Each name with its summary."""
    examples: list[str] = field(default_factory=list)
    style: str = "unknown"
    end_of_options: bool = False
    runs_alone: bool = False
    """It has subcommands, and also does something without one."""
    attaches_values: bool = False
    """A flag that is shown as `--flag=VALUE` takes its value in no other way."""
    flags_follow_subcommand: bool = False
    """Its flags are really those of its subcommands."""


@dataclass
class ScannedCommand:
    words: tuple[str, ...]
    page: Page
    children: list["ScannedCommand"] = field(default_factory=list)

    def walk(self, *parents: "ScannedCommand") -> Iterator[tuple["ScannedCommand", ...]]:
        """The path from the program to each command."""
        yield *parents, self
        for child in self.children:
            yield from child.walk(*parents, self)


@dataclass
class ScannedProgram:
    binary: str
    variant: str
    version: str
    root: ScannedCommand
    overlay: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    cached: bool = False
    stamp: bytes = field(default_factory=lambda: os.urandom(16))
    """It stays the same until the program is probed again."""

    @property
    def name(self) -> str:
        return self.root.words[0]


@dataclass
class Binding:
    id: str
    fields: dict[str, Any]
    text: str
    """The file that holds it."""
    fault: str
    """Why it would not load, if it would not."""

    @property
    def risk(self) -> str:
        traits = ("destructive", "open_world", "readonly")
        holding = (each for each in traits if self.fields["annotations"][each])
        return next(holding, "write").replace("_", "-")
