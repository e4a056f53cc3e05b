"""One policy file as it was written. Both readers give these statements."""

import re
from dataclasses import dataclass
from typing import Any

from apexe.core.decision import Verdict
from apexe.core.errors import Position

UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
UNITS |= {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
QUANTITY = re.compile(r"(-?[0-9]{1,18}(?:\.[0-9]{1,18})?)([A-Za-z]*)")


def quantity(text: str) -> int | float | None:
    """A number, a duration in seconds or a size in bytes. None if the text is none of these."""
    match = QUANTITY.fullmatch(text)
    if not match or (match[2] and match[2] not in UNITS):
        return None
    number = float(match[1]) if "." in match[1] else int(match[1])
    return number * UNITS[match[2]] if match[2] else number


@dataclass(frozen=True, slots=True)
class Text:
    """A word or a string that is not a value: a name that is being defined, a key, a file."""

    text: str
    position: Position


@dataclass(frozen=True, slots=True)
class Scalar:
    value: Any
    position: Position
    spelled: str = ""
    """How a duration or a size was written."""
    if_let: str = ""
    """In a syntax where text looks like a name: what to write if a `let` has this name."""


@dataclass(frozen=True, slots=True)
class Name:
    """A `let`, or in a condition also an attribute."""

    name: str
    position: Position


@dataclass(frozen=True, slots=True)
class Items:
    items: tuple["Value", ...]
    position: Position


@dataclass(frozen=True, slots=True)
class Pairs:
    pairs: tuple[tuple[Text, "Value"], ...]
    position: Position


Value = Scalar | Name | Items | Pairs


@dataclass(frozen=True, slots=True)
class Operation:
    operator: str
    operands: tuple["Expression", ...]
    position: Position


Expression = Value | Operation


@dataclass(frozen=True, slots=True)
class Include:
    file: str
    position: Position


@dataclass(frozen=True, slots=True)
class Let:
    name: str
    value: Value
    position: Position
    open: bool = False
    extends: bool = False


@dataclass(frozen=True, slots=True)
class Default:
    verdict: Verdict
    position: Position


@dataclass(frozen=True, slots=True)
class Plugin:
    """A `middleware` line."""

    name: str
    reference: Text
    position: Position


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    options: Pairs
    condition: Expression | None
    required: bool
    position: Position


@dataclass(frozen=True, slots=True)
class Chain:
    stages: tuple[Stage, ...]
    position: Position


@dataclass(frozen=True, slots=True)
class Rule:
    verdict: Verdict
    effects: tuple[Text, ...]
    patterns: tuple[Value, ...] | None
    """None covers everything, while an empty list covers nothing."""
    exceptions: tuple[Value, ...]
    condition: Expression | None
    because: str
    position: Position


@dataclass(frozen=True, slots=True)
class Map:
    tool: str
    entries: tuple[tuple[Text, Value], ...]
    position: Position


@dataclass(frozen=True, slots=True)
class Case:
    verdict: Verdict
    form: Text
    subject: str
    args: Pairs | None
    caller: Pairs | None
    position: Position


@dataclass(frozen=True, slots=True)
class Test:
    name: str
    cases: tuple[Case, ...]
    position: Position
    given: Pairs | None = None


Statement = Include | Let | Default | Plugin | Chain | Rule | Map | Test
