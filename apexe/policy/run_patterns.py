"""`run` patterns. Each is parsed like the command that it describes."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import field
from functools import lru_cache
from typing import NamedTuple

from apexe.catalog import Catalog
from apexe.catalog.model import Command
from apexe.catalog.parser import Invocation, parse_argv
from apexe.core.call import Places
from apexe.core.effects import RunEffect, Unknown, Word
from apexe.core.errors import LoadError, Position, Source
from apexe.core.globs import GlobIndex, escape, is_glob, matches
from apexe.core.text import did_you_mean
from apexe.policy.path_patterns import Tags
from apexe.policy.syntax import Text

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_OPERATORS = {"|", "||", "&&", ";", "&", ">", ">>", "<"}

Outcome = bool | None
"""It must match, cannot match, or (None) may."""


class _Pattern(NamedTuple):
    tag: int
    name: str
    path: str | None
    env: Mapping[str, str]
    words: tuple[str, ...]
    entry: str | None = None
    subcommand: tuple[str, ...] = ()
    flags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    operands: tuple[str, ...] = ()


class RunPatterns:
    def __init__(self, places: Places, catalog: Catalog, tightens: bool) -> None:
        self.places = places
        self.catalog = catalog
        self.tightens = tightens
        self.index: GlobIndex[list[_Pattern]] = GlobIndex()
        self.tags: set[int] = set()

    def add(self, text: Text, tag: int) -> None:
        pattern = self.parse(text, tag)
        self.index.setdefault(pattern.entry or pattern.name, []).append(pattern)
        self.tags.add(tag)

    def parse(self, text: Text, tag: int) -> _Pattern:
        try:
            words = shlex.split(text.text)
        except ValueError:
            raise LoadError("a quote in this pattern is not closed", text.position) from None
        env = {}
        while words and _ASSIGNMENT.match(words[0]):
            name, _, env[name] = words.pop(0).partition("=")
        if words and words[-1].endswith(":*"):
            hint = "leave it out, since further arguments are covered; `:?*` follows a real colon"
            raise LoadError("`:*` is Claude Code's way to end a rule", text.position, hint)
        if not words or _OPERATORS.intersection(words):
            hint = 'write a program with some of its arguments, such as "git push --force"'
            raise LoadError("a `run` pattern describes one command", text.position, hint)
        program, *words = words
        # Further arguments are always covered.
        words = words[:-1] if words[-1:] == ["*"] else words
        name, path = os.path.basename(program), self.located(program)
        entry = None if is_glob(name) else self.catalog.get(name)
        parsed = parse_argv(entry, words) if entry else None
        if entry is None or parsed is None or (parsed.strays and not entry.stated):
            return _Pattern(tag, name, path, env, tuple(words))
        _check(parsed, text)
        given = {flag.name for flag, _ in parsed.given}
        flags = {key: tuple(map(str, each)) for key, each in parsed.flags().items() if key in given}
        operands = tuple(map(str, parsed.operands))
        return _Pattern(
            tag, name, path, env, tuple(words), entry.name, parsed.subcommand, flags, operands
        )

    def located(self, program: str) -> str | None:
        if "/" not in program:
            return None
        first, _, rest = program.partition("/")
        named = {
            "~": self.places.home,
            "$workspace": self.places.workspace,
            "$tmp": self.places.tmp,
        }
        if first in named:
            program = f"{escape(named[first])}/{rest}"
        return os.path.normpath(os.path.join(escape(self.places.workspace), program))

    def match(self, run: RunEffect) -> tuple[Tags, Tags]:
        """What must match, and what may."""
        if run.subject is None:
            return frozenset(), frozenset(self.tags)
        must, may = set(), set()
        for name in {run.subject, run.entry or run.subject}:
            for patterns in self.index.find(name):
                for pattern in patterns:
                    outcome = self.compare(pattern, run)
                    if outcome:
                        must.add(pattern.tag)
                    elif outcome is None:
                        may.add(pattern.tag)
        return frozenset(must), frozenset(may)

    def compare(self, pattern: _Pattern, run: RunEffect) -> Outcome:
        elsewhere = pattern.path and not (run.path and matches(pattern.path, run.path))
        # To what tightens, a program of the same name in another folder may be the same one.
        if elsewhere and (not self.tightens or is_glob(pattern.name)):
            return False
        if not self.tightens and not all(_spells(pattern, caveat) for caveat in run.caveats):
            return False
        outcomes = [
            name in run.env and _word(glob, run.env[name]) for name, glob in pattern.env.items()
        ]
        if pattern.entry is None or pattern.entry != run.entry:
            return _all([*outcomes, _prefix(pattern.words, run.words[1:])])
        depth = len(pattern.subcommand)
        if run.subcommand[:depth] != pattern.subcommand:
            shared = pattern.subcommand[: len(run.subcommand)] == run.subcommand
            return None if run.open_subcommand and shared else False
        if run.open_subcommand and depth and not self.tightens:
            outcomes.append(None)
        outcomes += (self.flag(name, globs, run) for name, globs in pattern.flags.items())
        # A pattern's operand may be a subcommand: `gh * delete`.
        operands = (*run.subcommand[depth:], *run.operands)
        outcomes.append((_among if self.tightens else _prefix)(pattern.operands, operands))
        outcome = _all(outcomes)
        return None if outcome is False and run.open_subcommand else outcome

    def flag(self, name: str, globs: tuple[str, ...], run: RunEffect) -> Outcome:
        values = run.flags.get(name)
        if values is None:
            outcome: Outcome = False
        elif self.tightens:
            outcome = _all(_any(_word(glob, value) for value in values) for glob in globs)
        else:
            fits = (_any(_word(glob, value) for glob in globs) for value in values)
            outcome = not globs or (bool(values) and _all(fits))
        return None if outcome is False and run.open_flags else outcome


def _check(parsed: Invocation, text: Text) -> None:
    command: Command = parsed.command
    name = " ".join(each.name for each in parsed.commands)
    for stray in parsed.strays:
        spellings = [spelling for each in parsed.commands for spelling in each.by_spelling]
        hint = did_you_mean(stray, spellings) or "an overlay can add a flag to the catalog"
        raise LoadError(f"`{name}` has no flag `{stray}`", text.position, hint)
    if command.subcommands and parsed.operands and not command.operands:
        word = str(parsed.operands[0])
        swapped = [each for each in command.subcommands if sorted(each) == sorted(word.lower())]
        hint = did_you_mean(word, swapped, 0) or did_you_mean(word, command.subcommands, 0.85)
        if hint and not is_glob(word):
            raise LoadError(f"`{name}` has no subcommand `{word}`", text.position, hint)


def _spells(pattern: _Pattern, caveat: str) -> bool:
    kind, _, name = caveat.partition(":")
    if kind == "path":
        return pattern.path is not None
    return name in (pattern.env if kind == "env" else pattern.flags)


def _all(outcomes: Iterable[Outcome]) -> Outcome:
    found = set(outcomes)
    return False if False in found else None if None in found else True


def _any(outcomes: Iterable[Outcome]) -> Outcome:
    found = set(outcomes)
    return True if True in found else None if None in found else False


def _word(glob: str, word: Word) -> Outcome:
    if isinstance(word, str):
        return matches(glob, word)
    if word.among is not None:
        outcomes = {matches(glob, each) for each in word.among}
        return outcomes.pop() if len(outcomes) == 1 else None
    if word.many:
        return None
    start = re.split(r"[*?\[\\]", glob)[0]
    if glob == f"{start}*" and word.prefix.startswith(start):
        return True
    return None if start.startswith(word.prefix) or word.prefix.startswith(start) else False


def _prefix(globs: Sequence[str], words: Sequence[Word]) -> Outcome:
    outcomes: list[Outcome] = []
    for glob, word in zip(globs, words, strict=False):
        if isinstance(word, Unknown) and word.many:
            return _all([*outcomes, None])
        outcomes.append(_word(glob, word))
    return len(words) >= len(globs) and _all(outcomes)


def _among(globs: Sequence[str], words: Sequence[Word]) -> Outcome:
    """Whether the globs match some of the words, in order."""
    sure = possible = 0
    for word in words:
        if sure < len(globs) and _word(globs[sure], word):
            sure += 1
        if isinstance(word, Unknown) and word.many:
            possible = len(globs)
        elif possible < len(globs) and _word(globs[possible], word) is not False:
            possible += 1
    return True if sure == len(globs) else None if possible == len(globs) else False


def run_matcher(places: Places, catalog: Catalog) -> Callable[[str, RunEffect, bool], Outcome]:
    """Matches patterns that come from outside a policy. One that cannot be read matches nothing."""

    @lru_cache(1024)
    def compiled(pattern: str, tightens: bool) -> RunPatterns:
        patterns = RunPatterns(places, catalog, tightens)
        with suppress(LoadError):
            patterns.add(Text(pattern, Position(Source("", ""), 1, 1)), 0)
        return patterns

    def match(pattern: str, run: RunEffect, tightens: bool) -> Outcome:
        must, may = compiled(pattern, tightens).match(run)
        return True if must else None if may else False

    return match
