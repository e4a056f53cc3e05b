"""Effects in, verdict out. Rules are indexed once, so that their number hardly matters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from apexe.catalog import Catalog
from apexe.catalog.model import Command
from apexe.core.call import Call, Places
from apexe.core.decision import STRICTNESS, Decision, Finding, Verdict
from apexe.core.effects import Effect, PathEffect, RunEffect
from apexe.core.errors import LoadError
from apexe.core.text import did_you_mean
from apexe.documents import check_typing
from apexe.policy.attributes import ONLY_OF
from apexe.policy.conditions import Condition, ConditionError, attributes_in, compile_condition
from apexe.policy.model import EFFECTS, PATH_EFFECTS, Policy, Rule
from apexe.policy.name_patterns import NamePatterns
from apexe.policy.path_patterns import PathPatterns, Tags
from apexe.policy.run_patterns import RunPatterns
from apexe.policy.syntax import Text

_NONE: Tags = frozenset()
_Patterns = PathPatterns | RunPatterns | NamePatterns


class _Outcome(NamedTuple):
    """Ordered so that the greatest decides: the strictest, then a sure one, then a rule's."""

    strictness: int
    certain: bool
    precedence: int
    verdict: Verdict
    rule: str
    because: str = ""


class _Compiled(NamedTuple):
    verdict: Verdict
    condition: Condition | None
    sure: _Outcome
    doubtful: _Outcome


class _Table:
    """The rules for one kind of effect.

    Rule number N tags its patterns with 2N and its exceptions with 2N + 1. Whatever loosens is
    kept apart from whatever tightens, since the two match differently.
    """

    def __init__(self, kind: str, places: Places, catalog: Catalog) -> None:
        def patterns(tightens: bool) -> _Patterns:
            if kind == "run":
                return RunPatterns(places, catalog, tightens)
            path = kind in PATH_EFFECTS
            return PathPatterns(places, tightens) if path else NamePatterns(kind)

        self.kind = kind
        self.loose, self.tight = patterns(False), patterns(True)
        self.unlimited: list[int] = []

    @cached_property
    def bare(self) -> Tags:
        """The rules that have no pattern, once all are added."""
        return frozenset(self.unlimited)

    def add(self, rule: Rule, number: int) -> None:
        allows = rule.verdict == "allow"
        if rule.patterns is None:
            self.unlimited.append(2 * number)
        for pattern in rule.patterns or ():
            (self.loose if allows else self.tight).add(pattern, 2 * number)
        for pattern in rule.exceptions:
            (self.tight if allows else self.loose).add(pattern, 2 * number + 1)
        # A mistyped pattern matches nothing, which is dangerous only where it should tighten.
        for pattern in rule.exceptions if allows else rule.patterns or ():
            _check_pattern(pattern, self.kind)

    def match(self, effect: Effect) -> tuple[Tags, Tags]:
        """The tags that must match the effect's subject, and those that may."""
        must, may = self.bare, _NONE
        for patterns in (self.loose, self.tight):
            if isinstance(patterns, NamePatterns):
                found = patterns.match(effect.subject)
            elif isinstance(patterns, RunPatterns):
                assert isinstance(effect, RunEffect)
                found = patterns.match(effect)
            else:
                # The root of a tree is touched for sure, whatever is excepted beneath it.
                doubt = effect.subject is None or (patterns.tightens and not effect.resolved)
                root = effect.subject or "/"
                found = patterns.matching(root), patterns.beneath(root) if doubt else _NONE
            must, may = must | found[0], may | found[1]
        return must, may


class Judge:
    def __init__(self, policy: Policy, places: Places, catalog: Catalog) -> None:
        self.default = _Outcome(
            STRICTNESS[policy.default], True, -(2**62), policy.default, "default"
        )
        self.tables = {kind: _Table(kind, places, catalog) for kind in EFFECTS}
        self.rules: list[_Compiled] = []
        for number, rule in enumerate(policy.rules):
            _check_attributes(rule, catalog)
            for kind in {*rule.kinds, *(["delete"] if "write" in rule.kinds else [])}:
                self.tables[kind].add(rule, number)
            verdict, label = rule.verdict, rule.label
            sure = _Outcome(STRICTNESS[verdict], True, -number, verdict, label, rule.because)
            doubtful = _Outcome(STRICTNESS["ask"], False, -number, "ask", label, rule.because)
            condition = compile_condition(rule.condition) if rule.condition else None
            self.rules.append(_Compiled(verdict, condition, sure, doubtful))

    def decide(self, call: Call) -> Decision:
        findings = []
        as_tool = None
        for effect in call.effects:
            entry = None
            if isinstance(effect, PathEffect):
                outcome, entry = self.paths(call, effect)
            elif isinstance(effect, RunEffect):
                outcome = self.run(call, effect, as_tool if effect.own else None)
            else:
                spared = effect.guessed or (call.builtin and effect is call.effects[0])
                must, may = self.tables[effect.kind].match(effect)
                outcome = self.weigh(call, effect, must, may, None if spared else self.default)
                if effect.kind == "tool" and outcome and outcome.certain:
                    as_tool = outcome
            if outcome:
                _, certain, _, verdict, rule, because = outcome
                findings.append(Finding(effect, verdict, rule, because, entry, certain))
        return Decision.of(findings)

    def weigh(
        self, call: Call, effect: Effect, must: Tags, may: Tags, fallback: _Outcome | None
    ) -> _Outcome | None:
        """The strictest of the rules that match. `fallback` counts unless one is sure to."""
        outcomes = []
        for tag in must | may if may else must:
            if tag & 1:
                continue
            rule, sure = self.rules[tag >> 1], tag in must and tag + 1 not in may
            allows = rule.verdict == "allow"
            if tag + 1 in must or (allows and not sure):
                continue
            if rule.condition:
                try:
                    holds = rule.condition(call, effect)
                except ConditionError as error:
                    return _Outcome(STRICTNESS["deny"], True, 0, "deny", rule.sure.rule, str(error))
                if holds is False or (allows and holds is None):
                    continue
                sure = sure and holds is True
            outcomes.append(rule.sure if sure else rule.doubtful)
            if sure:
                fallback = None
        if fallback:
            outcomes.append(fallback)
        return max(outcomes, default=None)

    def run(self, call: Call, run: RunEffect, as_tool: _Outcome | None) -> _Outcome | None:
        table = self.tables["run"]
        must, may = table.match(run)
        if run.caveats:
            must -= {tag for tag in table.bare if self.rules[tag >> 1].verdict == "allow"}
        fallback = None if run.guessed else as_tool if as_tool and not run.caveats else self.default
        runs = [run]
        if isinstance(run.target, tuple):
            runs = [replace(run, target=target) for target in run.target]
        outcomes = (self.weigh(call, each, must, may, fallback) for each in runs)
        return max(filter(None, outcomes), default=None)

    def paths(self, call: Call, effect: PathEffect) -> tuple[_Outcome | None, str | None]:
        """The outcome for a path or a tree, and the entry that decided if it is not the root."""
        table = self.tables[effect.kind]
        loose, tight = table.loose, table.tight
        assert isinstance(loose, PathPatterns) and isinstance(tight, PathPatterns)
        fallback = None if effect.guessed else self.default
        must, may = table.match(effect)
        if effect.written:
            must |= tight.matching(effect.written)
            may |= tight.beneath(effect.written) if effect.unbounded else _NONE
        worst, entry = self.weigh(call, effect, must, may, fallback), None
        seen = {must}
        for path, written in effect.paths() if effect.entries else ():
            must = table.bare | loose.matching(path) | tight.matching(path)
            if written:
                must |= tight.matching(written)
            if must not in seen:
                seen.add(must)
                outcome = self.weigh(call, effect, must, _NONE, fallback)
                if outcome and (worst is None or outcome[:2] > worst[:2]):
                    worst, entry = outcome, path
        return worst, entry

    def named_paths(self) -> set[str]:
        """Where the path patterns start, before any wildcard."""
        sets = (
            each
            for kind in ("read", "write")
            for each in (self.tables[kind].loose, self.tables[kind].tight)
        )
        return {root for each in sets if isinstance(each, PathPatterns) for root in each.roots}

    def never_allows(self, call: Call) -> bool:
        """Whether a module's call is denied however the unknown parts of it turn out."""
        as_tool = False
        for effect in call.effects:
            verdicts = dict(self.possible(call, effect))
            if verdicts.pop("deny", False):
                return True
            spared = effect.guessed or (as_tool and effect.kind == "run")
            if effect.kind == "tool":
                as_tool, spared = bool(verdicts), call.builtin
            if self.default.verdict == "deny" and not (verdicts or spared):
                return True
        return False

    def possible(self, call: Call, effect: Effect) -> Iterator[tuple[Verdict, bool]]:
        """The verdicts that some arguments could earn. A `deny` counts only if all would."""
        must, may = self.tables[effect.kind].match(effect)
        for tag in must | may:
            if tag & 1 or tag + 1 in must:
                continue
            rule = self.rules[tag >> 1]
            try:
                holds = rule.condition(call, effect) if rule.condition else True
            except ConditionError:
                holds = None
            sure = holds is True and tag in must and tag + 1 not in may
            if sure or (holds is not False and rule.verdict != "deny"):
                yield rule.verdict, True


def _check_pattern(pattern: Text, kind: str) -> None:
    for word in re.split("[ \t\n]", pattern.text) if kind == "run" else [pattern.text]:
        check_typing(word, pattern.position)
        if kind == "run" and re.match("[\u2010-\u2015\u2212].", word):
            raise LoadError(f"`{word}` starts with a long dash", pattern.position, "type - or --")
        if kind != "run" and re.search(r"(?<!\\)\\[A-Za-z0-9]", word):
            raise LoadError("a backslash only escapes", pattern.position, "folders end with /")


def _check_attributes(rule: Rule, catalog: Catalog) -> None:
    for name in attributes_in(rule.condition):
        kinds = ONLY_OF.get(name.name)
        if kinds and set(kinds).isdisjoint(rule.kinds):
            hint = f"it is an attribute of {', '.join(kinds)}"
            raise LoadError(f"`{rule.kinds[0]}` has no `{name.name}`", name.position, hint)
        if name.name.startswith("flags.") and rule.kinds == ("run",) and rule.patterns:
            programs = [catalog.get(each.text.split()[0]) for each in rule.patterns]
            entries = [entry for entry in programs if entry and entry.stated]
            flag, names = name.name.removeprefix("flags."), set(_flag_names(entries))
            if len(entries) == len(programs) and flag.replace("-", "_") not in names:
                message = f"`{entries[0].name}` has no flag named `{flag}`"
                hint = did_you_mean(flag, names) or "a flag is named after its long spelling"
                raise LoadError(message, name.position, hint)


def _flag_names(commands: Sequence[Command]) -> Iterator[str]:
    for command in commands:
        yield from (flag.name for flag in command.flags)
        yield from _flag_names([*command.subcommands.values()])
