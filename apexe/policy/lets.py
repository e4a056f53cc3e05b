"""The names that `let` defines, and their values."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from apexe.core.errors import LoadError, Position
from apexe.core.text import did_you_mean
from apexe.documents import MAX_NESTING
from apexe.policy.attributes import ATTRIBUTES, FAMILIES, is_attribute, refuse_attribute
from apexe.policy.loader import File
from apexe.policy.syntax import (
    Expression,
    Items,
    Let,
    Name,
    Operation,
    Pairs,
    Scalar,
    Text,
    Value,
)

MAX_VALUES = 2_000_000
_ENCLOSED = re.compile(r"(['\"]).*?\1")


class Lets:
    def __init__(self, files: Sequence[File]) -> None:
        self.parts: dict[str, list[tuple[Let, File]]] = {}
        self.left = MAX_VALUES
        lets = [(each, file) for file in files for each in file.statements if isinstance(each, Let)]
        for let, file in sorted(lets, key=lambda pair: pair[0].extends):
            (self.extend if let.extends else self.define)(let, file)
        for let, file in lets:
            if not let.extends:
                self.resolve(Name(let.name, let.position), file)

    def define(self, let: Let, file: File) -> None:
        if "." in let.name or let.name in (*ATTRIBUTES, *FAMILIES, "caller", "workspace", "tmp"):
            raise LoadError(
                f"`{let.name}` cannot name a `let`", let.position, "choose another name"
            )
        if let.name in self.parts:
            first = self.parts[let.name][0][0]
            hint = (
                f"add to it with `let {let.name} += […]`" if first.open else "choose another name"
            )
            raise LoadError(
                f"`{let.name}` is already defined at {first.position}", let.position, hint
            )
        self.parts[let.name] = [(let, file)]

    def extend(self, let: Let, file: File) -> None:
        first = self.lookup(let.name, let.position, file)[0][0]
        if not first.open:
            message = (
                f"`{let.name}` cannot be extended: {first.position} does not declare it `open`"
            )
            raise LoadError(message, let.position)
        self.parts[let.name].append((let, file))

    def lookup(self, name: str, position: Position, file: File) -> list[tuple[Let, File]]:
        # A file sees only what it includes, so that no later file can change what it means.
        if name not in self.parts or self.parts[name][0][1] not in file.sees:
            visible = [each for each, parts in self.parts.items() if parts[0][1] in file.sees]
            hint = did_you_mean(name, visible) or "put quotes around text, or define it with `let`"
            raise LoadError(f"unknown name `{name}`", position, hint)
        return self.parts[name]

    def resolve(self, value: Value, file: File, within: tuple[str, ...] = ()) -> Value:
        """The value with no names left in it. A named list inside a list is spliced in."""
        self.spend(value.position, within)
        if isinstance(value, Name):
            return self.named(value, file, within)
        if isinstance(value, Items):
            items: list[Value] = []
            for item in value.items:
                found = self.resolve(item, file, (*within, ""))
                items += (
                    found.items if isinstance(item, Name) and isinstance(found, Items) else [found]
                )
            return Items(tuple(items), value.position)
        if isinstance(value, Pairs):
            pairs: dict[str, tuple[Text, Value]] = {}
            for key, item in value.pairs:
                if key.text in pairs:
                    raise LoadError(f"`{key.text}` is given twice", key.position, "keep one")
                pairs[key.text] = key, self.resolve(item, file, (*within, ""))
            return Pairs(tuple(pairs.values()), value.position)
        return value

    def spend(self, position: Position, within: tuple[str, ...]) -> None:
        self.left -= 1
        if self.left < 0:
            raise LoadError(f"the policy expands to more than {MAX_VALUES:,} values", position)
        if len(within) > MAX_NESTING:
            raise LoadError(f"this is nested more than {MAX_NESTING} deep", position)

    def named(self, name: Name, file: File, within: tuple[str, ...]) -> Value:
        if name.name in within:
            raise LoadError(f"`{name.name}` is defined by itself", name.position)
        items: list[Value] = []
        for let, home in self.lookup(name.name, name.position, file):
            value = self.resolve(let.value, home, (*within, name.name))
            if not (let.open or let.extends):
                return value
            if not isinstance(value, Items):
                raise LoadError("only a list can be extended", let.value.position, "write […]")
            items += value.items
        return Items(tuple(items), name.position)

    def patterns(self, values: Sequence[Value], file: File) -> tuple[Text, ...]:
        for value in values:
            for each in value.items if isinstance(value, Items) else [value]:
                if isinstance(each, Scalar) and each.if_let and each.value in self.parts:
                    hint = f"write `{each.if_let}` for the list, or give the `let` another name"
                    raise LoadError(f"`{each.value}` is also a `let`", each.position, hint)
        return tuple(text for value in values for text in _texts(self.resolve(value, file)))

    def condition(self, part: Expression, file: File, within: tuple[str, ...] = ()) -> Expression:
        """The condition with only attributes left as names."""
        if isinstance(part, Operation):
            self.spend(part.position, within)
            operands = (self.condition(each, file, (*within, "")) for each in part.operands)
            return Operation(part.operator, tuple(operands), part.position)
        if isinstance(part, Name) and part.name not in self.parts:
            if not is_attribute(part.name):
                refuse_attribute(part, self.parts)
            return part
        return self.resolve(part, file, within)


def _texts(value: Value) -> Iterator[Text]:
    if isinstance(value, Items):
        for item in value.items:
            yield from _texts(item)
    elif isinstance(value, Scalar) and isinstance(value.value, str) and value.value.strip():
        if ", " in value.value and ", " in _ENCLOSED.sub("", value.value):
            hint = 'write ["a", "b"]; a comma in a name is `[,]`'
            raise LoadError("this is one pattern, and looks like a list", value.position, hint)
        yield Text(value.value, value.position)
    else:
        raise LoadError("a pattern is a string that is not empty", value.position)


def plain(value: Value) -> Any:
    """A resolved value as Python data."""
    if isinstance(value, Items):
        return [plain(item) for item in value.items]
    if isinstance(value, Pairs):
        return {key.text: plain(item) for key, item in value.pairs}
    assert isinstance(value, Scalar)
    return value.value
