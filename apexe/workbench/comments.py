"""Carries a policy's comments to its other syntax. Each goes above what it was about."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import yaml

from apexe.core.errors import Source
from apexe.policy import syntax
from apexe.policy.loader import is_yaml, read_statements
from apexe.workbench.formatter import TOKEN

_Part = tuple[str, int]
"""A kind of statement, stage or test case, and how many of that kind come before it."""
_HEADING = re.compile(r"(?:\w+:|---)?\s*")


def with_comments(old: Source, new: Source) -> str:
    """The text of `new`, which has the statements of `old`."""
    starts, places = sorted((line, part) for part, line in _parts(old)), dict(_parts(new))
    above: defaultdict[int, list[str]] = defaultdict(list)
    waiting: list[str] = []
    for number, (code, comment) in enumerate(_split(old), 1):
        waiting += [comment] * bool(comment)
        if not _HEADING.fullmatch(code) and (index := bisect_right(starts, (number + 1,))):
            kind, count = starts[index - 1][1]
            # YAML joins the extensions of one list.
            above[places.get((kind, count)) or places[kind, 0]] += waiting
            waiting = []
        elif not (code or comment or any(above)):
            above[0] += waiting
            waiting = []
    lines = [*above[0], ""] if above[0] else []
    for number, line in enumerate(new.lines[:-1], 1):
        indent = line[: len(line) - len(line.lstrip())]
        lines += [*(indent + comment for comment in above.get(number, ())), line]
    return "".join(f"{line}\n" for line in (*lines, *waiting))


def _parts(source: Source) -> Iterator[tuple[_Part, int]]:
    """Each with its line. YAML sorts statements by kind, and keeps their order within one."""
    counts: Counter[str] = Counter()
    for statement in read_statements(source):
        inner = (*getattr(statement, "stages", ()), *getattr(statement, "cases", ()))
        for part in (statement, *inner):
            kind = type(part).__name__
            if isinstance(part, syntax.Let):
                kind = f"{part.name} {part.extends}"
            yield (kind, counts[kind]), part.position.line
            counts[kind] += 1


def _split(source: Source) -> Iterator[tuple[str, str]]:
    """Each line's code and comment."""
    ends: dict[int, int] = {}
    tokens: Any = yaml.scan(source.text, yaml.CSafeLoader) if is_yaml(source.name) else ()
    for token in tokens:
        ends |= dict.fromkeys(range(token.start_mark.line, token.end_mark.line), len(source.text))
        ends[token.end_mark.line] = token.end_mark.column
    for index, line in enumerate(source.lines):
        if is_yaml(source.name):
            start = line.find("#", ends.get(index, 0))
        else:
            start = next((each.start() for each in TOKEN.finditer(line) if each[0][0] == "#"), -1)
        yield (line.rstrip(), "") if start < 0 else (line[:start].rstrip(), line[start:].rstrip())
