"""Reads a policy that is written in YAML."""

import re
from collections.abc import Iterator
from typing import Any

from apexe.core.decision import STRICTNESS
from apexe.core.errors import LoadError, Position, Source
from apexe.core.text import did_you_mean
from apexe.documents import CURLY_QUOTES, Document, KeyPath, misfits
from apexe.policy import syntax
from apexe.policy.model import CASE_FORMS
from apexe.policy.syntax import Expression, Items, Name, Pairs, Scalar, Statement, Text, Value

_TEXT = {"type": "string"}
_TEXTS = {"type": ["string", "list"]}
_MAP = {"type": "dict"}
_VERDICT = {"type": "string", "allowed": list(STRICTNESS)}
_WHEN = {"type": ["string", "boolean"]}

RULE = dict.fromkeys((*STRICTNESS, "match", "except"), _TEXTS) | {"when": _WHEN, "because": _TEXT}
CASE = dict.fromkeys(CASE_FORMS, _TEXT) | {"args": _MAP, "as": _MAP}
CASE |= {"expect": _VERDICT | {"required": True}}
STAGE = {"when": _WHEN, "required": {"type": "boolean"}}
FIXTURE: dict[str, Any] = {"given": _MAP, "cases": {"type": "list", "required": True}}
POLICY = {
    "include": _TEXTS,
    **dict.fromkeys(("let", "open", "extend"), _MAP),
    "default": _VERDICT,
    "middleware": _MAP | {"valuesrules": _TEXT},
    "chain": {"type": "list"},
    "rules": {"type": "list"},
    "map": _MAP | {"valuesrules": _MAP},
    "tests": _MAP | {"valuesrules": {"type": ["list", "dict"]}},
}

_FOLDING_WIDTH = 72
_REFERENCE = re.compile(r"\$(?!workspace$|tmp$)([A-Za-z_][\w-]*)")


def read_yaml(source: Source) -> list[Statement]:
    document = Document.parse(source)
    if document.data is None:
        return []
    document.check(POLICY)
    return list(_Reader(document).statements())


def _line(position: Position, below: int = 0) -> str:
    # YAML counts some more characters as line breaks, so the line may not exist.
    number = position.line + below
    return "".join(position.source.lines[number - 1 : number])


def _check_text(text: str, position: Position, listed: bool) -> None:
    """YAML reads some slips as other text, with which a rule would match nothing."""
    line = _line(position)
    written = line[position.column - 1 : position.column + _FOLDING_WIDTH].rstrip()
    if written.startswith(CURLY_QUOTES):
        raise LoadError("these quotes are part of the text", position, "use straight quotes")
    # A long line may have been folded on purpose.
    folded = text.startswith(f"{written} ") and len(line) < _FOLDING_WIDTH
    if written.startswith(("|", ">")):
        folded = text.strip() not in _line(position, 1)
    if listed and folded:
        hint = "start each item with `- `, one beneath the other; or put quotes around it all"
        raise LoadError("these lines are read as one text", position, hint)
    if listed and written == text and line.strip() == text and re.match(r"-[^\s-]", text):
        raise LoadError("this dash is part of the text", position, "put a space after it")


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.shapes: set[tuple[Any, ...]] = set()

    def at(self, path: KeyPath, key: bool = False) -> Position:
        return self.document.position(*path, key=key)

    def statements(self) -> Iterator[Statement]:
        data = self.document.data
        for file in self.texts(data.get("include", []), ("include",)):
            yield syntax.Include(file.text, file.position)
        for key in ("let", "open", "extend"):
            for name, value in data.get(key, {}).items():
                value, position = self.value(value, (key, name)), self.at((key, name), key=True)
                yield syntax.Let(name, value, position, key == "open", key == "extend")
        if "default" in data:
            yield syntax.Default(data["default"], self.at(("default",)))
        for name, reference in data.get("middleware", {}).items():
            path = ("middleware", name)
            yield syntax.Plugin(name, Text(reference, self.at(path)), self.at(path, key=True))
        if "chain" in data:
            stages = (self.stage(each, ("chain", n)) for n, each in enumerate(data["chain"]))
            yield syntax.Chain(tuple(stages), self.at(("chain",), key=True))
        for index, rule in enumerate(data.get("rules", [])):
            yield self.rule(rule, ("rules", index))
        for tool, meanings in data.get("map", {}).items():
            entries = tuple(self.meanings(meanings, ("map", tool)))
            yield syntax.Map(tool, entries, self.at(("map", tool), key=True))
        for name, cases in data.get("tests", {}).items():
            where: KeyPath = ("tests", name)
            position, given = self.at(where, key=True), None
            if isinstance(cases, dict):
                self.check(cases, FIXTURE, where)
                given = self.pairs(cases.get("given", {}), (*where, "given"), units=False)
                where, cases = (*where, "cases"), cases["cases"]
            read = (self.case(each, (*where, n)) for n, each in enumerate(cases))
            yield syntax.Test(name, tuple(read), position, given)

    def check(self, data: Any, schema: dict[str, Any], path: KeyPath) -> None:
        if not isinstance(data, dict):
            hint = f"the keys are: {', '.join(schema)}"
            raise LoadError("expected `key: value` lines", self.at(path), hint)
        # Cerberus is slow, and a thousand rules have only a few shapes.
        shape = (*schema, str(data.get("expect")), *data, *map(type, data.values()))
        if shape not in self.shapes:
            for misfit in misfits(data, schema):
                position = self.at((*path, *misfit.path), misfit.is_key)
                raise LoadError(misfit.message, position, misfit.hint)
            self.shapes.add(shape)

    def one_of(self, data: dict[str, Any], keys: Any, path: KeyPath) -> Any:
        given = [key for key in data if key in keys]
        if len(given) != 1:
            position = self.at((*path, given[1]), key=True) if given else self.at(path)
            raise LoadError(f"this needs exactly one of: {', '.join(keys)}", position)
        return given[0]

    def texts(self, data: Any, path: KeyPath) -> Iterator[Text]:
        listed = isinstance(data, list)
        for index, item in enumerate(data if listed else [data]):
            position = self.at((*path, index) if listed else path)
            if not isinstance(item, str):
                raise LoadError("expected text", position, "put quotes around it")
            yield Text(item, position)

    def value(self, data: Any, path: KeyPath, units: bool = True) -> Value:
        position = self.at(path)
        if isinstance(data, list):
            items = (self.value(item, (*path, n), units) for n, item in enumerate(data))
            return Items(tuple(items), position)
        if isinstance(data, dict):
            return self.pairs(data, path, units)
        if isinstance(data, str):
            if reference := _REFERENCE.fullmatch(data):
                return Name(reference[1], position)
            if units and data[-1:].isalpha() and (amount := syntax.quantity(data)) is not None:
                return Scalar(amount, position, data)
            if path[0] in ("rules", "let", "open", "extend"):
                _check_text(data, position, listed=path[0] == "rules" or type(path[-1]) is int)
            return Scalar(data, position, if_let=f"${data}")
        return Scalar(data, position)

    def pairs(self, data: dict[str, Any], path: KeyPath, units: bool = True) -> Pairs:
        pairs = (
            (Text(key, self.at((*path, key), key=True)), self.value(value, (*path, key), units))
            for key, value in data.items()
        )
        return Pairs(tuple(pairs), self.at(path))

    def condition(self, data: dict[str, Any], path: KeyPath) -> Expression | None:
        if "when" not in data:
            return None
        start = self.at((*path, "when"))
        if isinstance(data["when"], bool):
            return Scalar(data["when"], start)
        from apexe.policy.apx import read_condition

        quoted = _line(start).startswith(("'", '"'), start.column - 1)
        return read_condition(
            data["when"], Position(start.source, start.line, start.column + quoted)
        )

    def stage(self, data: Any, path: KeyPath) -> syntax.Stage:
        if isinstance(data, str):
            return syntax.Stage(data, Pairs((), self.at(path)), None, False, self.at(path))
        names = [key for key in data if key not in STAGE] if isinstance(data, dict) else []
        if len(names) != 1:
            position = self.at((*path, *names[1:2]), key=True)
            hint = did_you_mean("".join(names[1:2]), STAGE) or "write `- NAME: {option: value}`"
            raise LoadError("a stage is one name, with its options beneath it", position, hint)
        name = names[0]
        self.check(data, STAGE | {name: _MAP | {"nullable": True}}, path)
        return syntax.Stage(
            name,
            self.pairs(data[name] or {}, (*path, name)),
            self.condition(data, path),
            data.get("required", False),
            self.at((*path, name), key=True),
        )

    def rule(self, data: Any, path: KeyPath) -> syntax.Rule:
        self.check(data, RULE, path)
        verdict = self.one_of(data, STRICTNESS, path)
        patterns = {
            key: (self.value(data[key], (*path, key), units=False),)
            for key in ("match", "except")
            if key in data
        }
        return syntax.Rule(
            verdict,
            tuple(self.texts(data[verdict], (*path, verdict))),
            patterns.get("match"),
            patterns.get("except", ()),
            self.condition(data, path),
            data.get("because", ""),
            self.at(path),
        )

    def meanings(self, data: dict[str, Any], path: KeyPath) -> Iterator[tuple[Text, Value]]:
        for kind, values in data.items():
            for each in self.texts(values, (*path, kind)):
                make = Scalar if kind == "use" else Name
                yield Text(kind, self.at((*path, kind), key=True)), make(each.text, each.position)

    def case(self, data: Any, path: KeyPath) -> syntax.Case:
        self.check(data, CASE, path)
        form = self.one_of(data, CASE_FORMS, path)
        args, caller = (
            self.pairs(data[key], (*path, key), units=False) if key in data else None
            for key in ("args", "as")
        )
        named = Text(form, self.at((*path, form), key=True))
        return syntax.Case(data["expect"], named, data[form], args, caller, self.at(path))
