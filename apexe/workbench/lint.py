"""Finds what a policy says in vain, or trusts too far."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from apexe import __version__
from apexe.core.decision import STRICTNESS
from apexe.core.effects import Effect, RunEffect
from apexe.core.errors import Position
from apexe.engine import Engine
from apexe.engine.describer import EFFECT_TOOL
from apexe.policy.conditions import attributes_in, compile_condition
from apexe.policy.model import PATH_EFFECTS, Rule
from apexe.policy.syntax import Text


@dataclass(frozen=True)
class Problem:
    check: str
    position: Position
    message: str

    def as_json(self) -> dict[str, Any]:
        at = self.position
        where = {"file": at.source.name, "line": at.line, "column": at.column}
        return {"check": self.check, **where, "message": self.message}


def example(engine: Engine, kind: str, pattern: str, filler: str = "x") -> str:
    """Something that the pattern matches."""
    places = engine.places
    text = re.sub(r"\[[!^]?(.)[^\]]*\]", r"\1", pattern)
    text = re.sub(r"\*+|\?", lambda found: filler[:1] if found[0] == "?" else filler, text)
    return (
        text.replace("$workspace", places.workspace).replace("$tmp", places.tmp)
        if kind != "net"
        else f"https://{text}"
    )


def _effect(engine: Engine, kind: str, subject: str) -> Effect | None:
    return next(
        (each for each in engine.effects_of(EFFECT_TOOL, {kind: subject}) if each.kind == kind),
        None,
    )


def lint(engine: Engine) -> Iterator[Problem]:
    """Of the shipped files, only one that is linted by itself is looked at."""
    policy = engine.policy
    sandboxed = any(stage.name == "sandbox" for stage in engine.stages)
    for number, rule in enumerate(policy.rules):
        if (
            rule.position.source.name.startswith("apexe:")
            and rule.position.source.name != policy.name
        ):
            continue
        for text in (*(rule.patterns or ()), *rule.exceptions):
            yield from _look_alikes(text)
        if (
            rule.condition
            and not any(attributes_in(rule.condition))
            and not _constant(engine, rule)
        ):
            yield Problem("no-effect", rule.position, "this rule's condition is never true")
        for pattern in rule.patterns or [None]:
            reasons = [_overruled(engine, number, kind, pattern) for kind in rule.kinds]
            if all(reasons) and rule.patterns != ():
                what = f"`{pattern.text}`" if pattern else "this rule"
                yield Problem(
                    "no-effect",
                    pattern.position if pattern else rule.position,
                    f"{what} never takes effect: {reasons[0]}",
                )
            trusts = rule.verdict == "allow" and "run" in rule.kinds and not sandboxed
            if trusts and (
                _runs_unseen_code(engine, pattern)
                if pattern
                else rule.patterns is None and not rule.condition
            ):
                what = pattern.text if pattern else "allow run"
                message = f"`{what}` runs code that apexe cannot see, in a chain with no `sandbox`"
                yield Problem("no-sandbox", rule.position, message)


def _constant(engine: Engine, rule: Rule) -> bool | None:
    assert rule.condition
    return compile_condition(rule.condition)(engine.new_call(""), None)


def _runs_unseen_code(engine: Engine, pattern: Text) -> bool:
    run = _effect(engine, "run", example(engine, "run", pattern.text))
    return isinstance(run, RunEffect) and not run.known


def _look_alikes(pattern: Text) -> Iterator[Problem]:
    """Letters of another script beside Latin ones, and marks that pass for ASCII or for nothing."""
    for word in re.split(r"[/. ]", pattern.text):
        for char in (each for each in word if not each.isascii()):
            name = unicodedata.name(char, "an unnamed character")
            mixed = name.startswith(("CYRILLIC", "GREEK")) and re.search("[A-Za-z]", pattern.text)
            if (
                mixed
                or unicodedata.normalize("NFKC", char).isascii()
                or unicodedata.category(char) in ("Cf", "Pd", "Zs", "Pi", "Pf")
            ):
                yield Problem(
                    "look-alike", pattern.position, f"this pattern holds U+{ord(char):04X}, {name}"
                )
                return


def _overruled(engine: Engine, number: int, kind: str, pattern: Text | None) -> str:
    rules, table = engine.policy.rules, engine.judge.tables[kind]
    rule, must = rules[number], table.bare
    if pattern:
        # Two unlike examples of a glob stand for all that it matches.
        effects = [
            _effect(engine, kind, example(engine, kind, pattern.text, each)) for each in ("x", "7q")
        ]
        found = [table.match(each)[0] for each in effects if each]
        must = frozenset.intersection(*found) if found else must
        if pattern.text in (each.text for each in rule.exceptions) and (
            rule.verdict == "allow" or kind not in PATH_EFFECTS
        ):
            return "it is its own exception"
    for other in (rules[tag >> 1] for tag in sorted(must) if not tag & 1):
        # A relative path that tightens reaches further than its example in the workspace.
        whole = (
            rule.verdict == "allow"
            or kind not in PATH_EFFECTS
            or other.patterns is None
            or any(pattern and each.text == pattern.text for each in other.patterns)
        )
        if (
            whole
            and STRICTNESS[other.verdict] > STRICTNESS[rule.verdict]
            and not (other.condition or other.exceptions)
        ):
            return f"`{other.verdict}` at {other.label} covers all of it"
    return ""


def sarif(problems: list[Problem]) -> dict[str, Any]:
    def result(problem: Problem) -> dict[str, Any]:
        at = problem.position
        name = os.path.relpath(at.source.name) if os.path.isabs(at.source.name) else at.source.name
        place = {
            "artifactLocation": {"uri": name},
            "region": {"startLine": at.line, "startColumn": at.column},
        }
        return {
            "ruleId": problem.check,
            "level": "warning",
            "message": {"text": problem.message},
            "locations": [{"physicalLocation": place}],
        }

    driver = {
        "name": "apexe",
        "version": __version__,
        "rules": [{"id": each} for each in ("no-effect", "look-alike", "no-sandbox")],
    }
    return {
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": [*map(result, problems)]}],
    }
