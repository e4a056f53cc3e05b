"""One policy file as it was written. Both readers give these statements."""

import re
from typing import Any, NamedTuple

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


class Text(NamedTuple):
    """A word or a string that is not a value: a name that is being defined, a key, a file."""

    text: str
    position: Position


class Scalar(NamedTuple):
    value: Any
    position: Position
    spelled: str = ""
    """How a duration or a size was written."""
    if_let: str = ""
    """In a syntax where text looks like a name: what to write if a `let` has this name."""


class Name(NamedTuple):
    """A `let`, or in a condition also an attribute."""

    name: str
    position: Position


class Items(NamedTuple):
    items: tuple["Value", ...]
    position: Position


class Pairs(NamedTuple):
    pairs: tuple[tuple[Text, "Value"], ...]
    position: Position


Value = Scalar | Name | Items | Pairs


class Operation(NamedTuple):
    operator: str
    operands: tuple["Expression", ...]
    position: Position


Expression = Value | Operation


class Include(NamedTuple):
    file: str
    position: Position


class Let(NamedTuple):
    name: str
    value: Value
    position: Position
    open: bool = False
    extends: bool = False


class Default(NamedTuple):
    verdict: Verdict
    position: Position


class Plugin(NamedTuple):
    """A `middleware` line."""

    name: str
    reference: Text
    position: Position


class Stage(NamedTuple):
    name: str
    options: Pairs
    condition: Expression | None
    required: bool
    position: Position


class Chain(NamedTuple):
    stages: tuple[Stage, ...]
    position: Position


class Rule(NamedTuple):
    verdict: Verdict
    effects: tuple[Text, ...]
    patterns: tuple[Value, ...] | None
    """None covers everything, while an empty list covers nothing."""
    exceptions: tuple[Value, ...]
    condition: Expression | None
    because: str
    position: Position


class Map(NamedTuple):
    tool: str
    entries: tuple[tuple[Text, Value], ...]
    position: Position


class Case(NamedTuple):
    verdict: Verdict
    form: Text
    subject: str
    args: Pairs | None
    caller: Pairs | None
    position: Position


class Test(NamedTuple):
    name: str
    cases: tuple[Case, ...]
    position: Position
    given: Pairs | None = None


Statement = Include | Let | Default | Plugin | Chain | Rule | Map | Test
