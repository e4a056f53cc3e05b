"""Reading the files that people write, so that every mistake is reported at its position."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from apexe.core.errors import LoadError, Position, Source
from apexe.core.text import did_you_mean

MAX_BYTES = 16 * 2**20
MAX_NESTING = 64
MAX_ALIASED_NODES = 100_000
CURLY_QUOTES = tuple("\u2018\u2019\u201c\u201d\u201e")

KeyPath = tuple[str | int, ...]
_Marks = dict[KeyPath, tuple[int, int]]

# YAML 1.2's plain scalars. PyYAML's 1.1 rules would read `on` and `no` as booleans, `0755` as 493.
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]+)?")


def read_source(path: str | os.PathLike[str], name: str | None = None) -> Source:
    """A file's text, without a BOM and with plain newlines."""
    name = name or os.fspath(path)
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise LoadError(f"cannot read {name}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise LoadError(f"{name} is not UTF-8 text", hint="save it as UTF-8") from None
    if len(text) > MAX_BYTES:
        raise LoadError(f"{name} is larger than {MAX_BYTES >> 20} MiB")
    return Source(name, text)


def check_typing(text: str, position: Position) -> None:
    """Refuse what an editor or a web page left in a name, since it would then name nothing."""
    if odd := next((char for char in text if not char.isprintable()), ""):
        message = f"this holds U+{ord(odd):04X}, which cannot be seen"
        raise LoadError(message, position, "type it again; in a pattern, `?` is any character")
    if text.startswith(CURLY_QUOTES):
        raise LoadError("these quotes are part of the text", position, "use straight quotes")
    if text != text.strip():
        raise LoadError("this starts or ends with a space", position, "remove the space")


@dataclass
class Document:
    """A YAML or JSON file as plain data. Keys are always text."""

    source: Source
    data: Any

    @classmethod
    def read(cls, path: str | os.PathLike[str], name: str | None = None) -> "Document":
        return cls.parse(read_source(path, name))

    @classmethod
    def parse(cls, source: Source) -> "Document":
        return cls(source, _Builder(source).build())

    @cached_property
    def _marks(self) -> tuple[_Marks, _Marks]:
        # Most files are read without anyone asking for a position, so these cost a second pass.
        marks: tuple[_Marks, _Marks] = ({}, {})
        _Builder(self.source, marks).build()
        return marks

    def position(self, *path: str | int, key: bool = False) -> Position:
        """Where the value at `path` (or its key) stands, or else the nearest thing around it."""
        values, keys = self._marks
        if key and path in keys:
            return Position(self.source, *keys[path])
        while path and path not in values:
            path = path[:-1]
        return Position(self.source, *values.get(path, (1, 1)))

    def check(self, schema: Mapping[str, Any], *, allow_unknown: bool = False) -> None:
        """Raise a LoadError for the first place where the data does not fit a Cerberus schema."""
        if not isinstance(self.data, dict):
            hint = f"expected keys such as {', '.join(list(schema)[:3])}"
            raise LoadError("this file should hold `key: value` lines", self.position(), hint)
        for misfit in misfits(self.data, schema, allow_unknown=allow_unknown):
            position = self.position(*misfit.path, key=misfit.is_key)
            raise LoadError(misfit.message, position, misfit.hint)


class Misfit(NamedTuple):
    path: KeyPath
    message: str
    hint: str = ""
    is_key: bool = False


_TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "float": "a number",
    "boolean": "true or false",
    "list": "a list",
    "dict": "a map",
}


def misfits(
    data: Mapping[str, Any],
    schema: Mapping[str, Any],
    *,
    allow_unknown: bool = False,
    noun: str = "key",
) -> list[Misfit]:
    """Where `data` does not fit a Cerberus schema, in a user's words. Unknown keys come first."""
    import cerberus

    class Validator(cerberus.Validator):  # type: ignore[misc]
        # Cerberus lets `true` pass for an integer.
        types_mapping = cerberus.Validator.types_mapping | {
            "integer": cerberus.TypeDefinition("integer", (int,), (bool,))
        }

    validator = Validator(dict(schema), allow_unknown=allow_unknown)
    validator.validate(data, normalize=False)
    found = list(_explain(validator._errors, schema, noun))
    return sorted(found, key=lambda misfit: not misfit.is_key)


def _explain(errors: Any, schema: Mapping[str, Any], noun: str) -> Iterator[Misfit]:
    from cerberus import errors as kinds

    for error in errors:
        path = error.document_path
        name = next((key for key in reversed(path) if isinstance(key, str)), "")
        if error.is_group_error and not error.is_logic_error:
            yield from _explain(error.child_errors, error.constraint, noun)
        elif error.code == kinds.UNKNOWN_FIELD.code:
            hint = did_you_mean(name, schema) or f"the {noun}s are: {', '.join(schema) or 'none'}"
            yield Misfit(path, f"unknown {noun} `{name}`", hint, is_key=True)
        elif error.code == kinds.REQUIRED_FIELD.code:
            yield Misfit(path, f"the {noun} `{name}` is missing")
        elif error.code == kinds.NOT_NULLABLE.code:
            yield Misfit(path, f"`{name}` has no value")
        elif error.code == kinds.BAD_TYPE.code:
            types = [error.constraint] if isinstance(error.constraint, str) else error.constraint
            wanted = " or ".join(_TYPE_NAMES.get(kind, kind) for kind in types)
            yield Misfit(path, f"`{name}` must be {wanted}")
        elif error.rule == "allowed":
            choices = [str(choice) for choice in error.constraint]
            message = f"`{name}` must be one of: {', '.join(choices)}"
            yield Misfit(path, message, did_you_mean(str(error.value), choices))
        elif error.rule in ("min", "max"):
            bound = "least" if error.rule == "min" else "most"
            yield Misfit(path, f"`{name}` must be at {bound} {error.constraint}")
        else:
            detail = kinds.BasicErrorHandler()._format_message(name, error)
            yield Misfit(path, f"`{name}`: {detail}")


class _Builder:
    """Builds data from PyYAML's events, refusing duplicate keys, deep nesting and alias bombs."""

    def __init__(self, source: Source, marks: tuple[_Marks, _Marks] | None = None) -> None:
        self.source = source
        self.marks = marks
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.nodes = 0
        self.aliased = 0

    def build(self) -> Any:
        import yaml

        self.yaml = yaml
        try:
            self.next: Callable[[], Any] = yaml.CSafeLoader(self.source.text).get_event
            self.next()
            if isinstance(self.next(), yaml.StreamEndEvent):
                return None
            data = self.value(self.next(), ())
            self.next()
            self.finish()
        except yaml.MarkedYAMLError as error:
            problem = " ".join(filter(None, (error.problem, error.context)))
            hint = self.hint(error.problem_mark)
            raise self.error(
                f"this is not valid YAML: {problem}", error.problem_mark, hint
            ) from None
        except yaml.reader.ReaderError as error:
            lines = self.source.text.encode()[: error.position].decode(errors="ignore").split("\n")
            position = Position(self.source, len(lines), len(lines[-1]) + 1)
            raise LoadError("this is a control character", position, "remove it") from None
        return data

    def finish(self) -> None:
        while not isinstance(start := self.next(), self.yaml.StreamEndEvent):
            # A closing `---` starts a document with nothing in it.
            if getattr(self.next(), "value", None) != "":
                raise self.error("only one YAML document is read from a file", start.start_mark)
            self.next()

    def hint(self, mark: Any) -> str:
        line = "".join(self.source.text.split("\n")[mark.line : mark.line + 1])
        if "\t" in line:
            return "YAML is indented with spaces, not tabs"
        if "\xa0" in line:
            return "this line holds a no-break space; type a plain one"
        if line.lstrip().startswith("//"):
            return "a comment starts with #"
        return "put quotes around a value that starts with `*`" if "*" in line else ""

    def error(self, message: str, mark: Any, hint: str = "") -> LoadError:
        return LoadError(message, Position(self.source, mark.line + 1, mark.column + 1), hint)

    def value(self, event: Any, path: KeyPath) -> Any:
        yaml, mark = self.yaml, event.start_mark
        if self.marks:
            self.marks[0][path] = (mark.line + 1, mark.column + 1)
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        if event.tag:
            raise self.error("YAML tags are not read", mark, "quote a value that starts with `!`")
        if len(path) > MAX_NESTING:
            raise self.error(f"this is nested more than {MAX_NESTING} deep", mark)
        before = self.nodes
        self.nodes += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else _plain(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := self.next(), yaml.SequenceEndEvent):
                value.append(self.value(item, (*path, len(value))))
        else:
            value = self.mapping(path)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.nodes - before)
        return value

    def mapping(self, path: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while not isinstance(key := self.next(), self.yaml.MappingEndEvent):
            mark: Any = key.start_mark
            if not isinstance(key, self.yaml.ScalarEvent):
                raise self.error("a key must be text", mark)
            if key.value in mapping:
                raise self.error(f"the key `{key.value}` appears twice", mark, "keep one of them")
            if self.marks:
                self.marks[1][(*path, key.value)] = (mark.line + 1, mark.column + 1)
            mapping[key.value] = self.value(self.next(), (*path, key.value))
        if "<<" not in mapping:
            return mapping
        merged = mapping["<<"]
        merged = merged if isinstance(merged, list) else [merged]
        if all(isinstance(each, dict) for each in merged):
            del mapping["<<"]
            # Of several maps, the first one wins.
            return {key: item for each in (*merged[::-1], mapping) for key, item in each.items()}
        return mapping

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            hint = "put quotes around a value that starts with `*`"
            raise self.error(f"no anchor is named `{event.anchor}`", event.start_mark, hint)
        value, size = self.anchors[event.anchor]
        self.nodes += size
        self.aliased += size
        if self.aliased > MAX_ALIASED_NODES:
            message = f"aliases expand to more than {MAX_ALIASED_NODES:,} values"
            raise self.error(message, event.start_mark)
        return value


def _plain(text: str) -> Any:
    if len(text) <= 5 and text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return text
