"""Judges recorded calls again, under two policies."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from apexe.core.call import Caller
from apexe.core.decision import STRICTNESS, Decision, Verdict
from apexe.core.effects import UNKNOWN, Effect, NetEffect, PathEffect, RunEffect, Traits
from apexe.core.errors import ApexeError
from apexe.describe.words import ANY_WORDS
from apexe.engine import Engine
from apexe.engine.describer import EFFECT_TOOL
from apexe.engine.policy_tests import case_call
from apexe.engine.requests import read_trusted
from apexe.policy.model import EFFECTS, PATH_EFFECTS, Rule
from apexe.policy.printer import spell_condition
from apexe.workbench.lint import example
from apexe.workbench.records import Record

MAX_EXAMPLES = 20
NO_EFFECTS = 'this trail has no effects in it; record one with audit(detail: "effects")'
_RECORDED = ("module_id", "caller_id", "roles", "surface", "builtin", "effects")


def recorded_effects(record: Record) -> list[Effect]:
    """A trail holds no operand and no flag's value, so those are unknown."""
    try:
        effects = [*_effects(record)]
        if all(map(_is_sound, effects)):
            return effects
    except (TypeError, KeyError, AttributeError):
        pass
    raise ApexeError("a record's effects are damaged; `apexe audit verify` says which")


def _is_sound(effect: Effect) -> bool:
    subject = "/" if effect.subject is None else effect.subject
    texts = [subject]
    if isinstance(effect, RunEffect):
        texts += [effect.path or "", *effect.subcommand]
    if effect.kind not in EFFECTS or not all(isinstance(each, str) for each in texts):
        return False
    return subject.startswith("/") or not isinstance(effect, PathEffect)


def _effects(record: Record) -> Iterator[Effect]:
    yield Effect("tool", record["module_id"])
    run = None
    for each in record["effects"]:
        kind, subject, guessed = each["kind"], each["subject"], each.get("guessed", False)
        by = run if each.get("caused") else None
        if kind == "run":
            rest = (ANY_WORDS,) * each.get("operands", False)
            subcommand, target = tuple(each.get("subcommand", ())), each.get("target")
            run = RunEffect(
                "run",
                subject,
                guessed,
                words=(subject, *subcommand, *rest),
                path=each.get("path"),
                entry=each.get("entry"),
                subcommand=subcommand,
                flags={name: (UNKNOWN,) * valued for name, valued in each.get("flags", {}).items()},
                operands=rest,
                caveats=frozenset(each.get("caveats", ())),
                known=each.get("known", False),
                traits=Traits(**dict.fromkeys(each.get("traits", ()), True)),
                target=tuple(name or UNKNOWN for name in target) if target else None,
                own=each.get("own", False),
            )
            yield run
        elif kind == "net":
            yield NetEffect(
                "net",
                subject,
                by=by,
                port=each.get("port", UNKNOWN),
                method=each.get("method", UNKNOWN),
            )
        elif kind in PATH_EFFECTS:
            yield PathEffect(
                kind,
                subject,
                guessed,
                by,
                recursive=each.get("recursive", False),
                unbounded=each.get("unbounded", False),
            )
        elif (kind, subject) != ("tool", record["module_id"]):
            yield Effect(kind, subject)


def _decide(engine: Engine, data: Record) -> Decision:
    if "module_id" in data:
        caller = Caller(data["caller_id"], tuple(data.get("roles", ())))
        call = engine.new_call(data["module_id"], UNKNOWN, caller=caller, surface=data["surface"])
        return engine.judge.decide(
            call._replace(effects=tuple(recorded_effects(data)), builtin=data.get("builtin", False))
        )
    tool, args, fields = read_trusted(data, Caller())
    return engine.check(tool, args, **fields).as_if_enforced()


def _shown(data: Record) -> str:
    if "module_id" in data:
        return "; ".join(map(str, recorded_effects(data))).removeprefix("tool ")
    if data.get("tool") == EFFECT_TOOL:
        return " ".join(*data["args"].items())
    return str(
        data.get("command")
        or f"{data['tool']} {json.dumps(data.get('args') or {}, ensure_ascii=False)}"
    )


@dataclass(frozen=True)
class Shift:
    before: Verdict
    after: Verdict
    rule: str

    @property
    def loosens(self) -> bool:
        return STRICTNESS[self.after] < STRICTNESS[self.before]


@dataclass
class Comparison:
    calls: int = 0
    counts: Counter[Shift] = field(default_factory=Counter)
    examples: defaultdict[Shift, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))


def compare(
    old: Engine, new: Engine, calls: Iterable[Record], most: int = MAX_EXAMPLES
) -> Comparison:
    @lru_cache(20_000)
    def shift_of(text: str) -> tuple[Shift, str] | None:
        data = json.loads(text)
        # From observing to enforcing, what matters is what stops working.
        starts = new.enforcing and not old.enforcing
        before, after = Decision("allow") if starts else _decide(old, data), _decide(new, data)
        if before.verdict == after.verdict:
            return None
        shift = Shift(before.verdict, after.verdict, "")
        # What explains a change is the rule that used to stop the call, or the one that does now.
        stricter = before if shift.loosens else after
        rule = stricter.deciding.rule if stricter.deciding else stricter.reason
        return replace(shift, rule=f"{'was' if shift.loosens else 'now'} {rule}"), _shown(data)

    found, skipped = Comparison(), 0
    for data in calls:
        if "trace_id" in data and "module_id" in data:
            if "effects" not in data:
                skipped += 1
                continue
            data = {key: data[key] for key in _RECORDED if key in data}
        found.calls += 1
        try:
            changed = shift_of(json.dumps(data))
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise ApexeError(f"call {found.calls} cannot be read: {error}") from None
        if changed:
            found.counts[changed[0]] += 1
            if len(found.examples[changed[0]]) < most:
                found.examples[changed[0]][changed[1]] = None
    if skipped and not found.calls:
        raise ApexeError(NO_EFFECTS)
    return found


def _essence(rule: Rule) -> Iterator[tuple[Any, ...]]:
    condition = rule.condition and spell_condition(rule.condition)
    for kind in rule.kinds:
        yield from (
            (kind, each.text, rule.verdict, condition, "except") for each in rule.exceptions
        )
        yield from (
            (kind, getattr(each, "text", "*"), rule.verdict, condition)
            for each in ([None] if rule.patterns is None else rule.patterns)
        )


def derived_calls(old: Engine, new: Engine) -> Iterator[Record]:
    """Both policies' tests, and an example of each pattern whose rule has changed."""
    calls: list[Record] = []
    for case in (
        case for engine in (old, new) for test in engine.policy.tests for case in test.cases
    ):
        tool, args = case_call(case)
        caller = {"id": case.caller.id, "roles": [*case.caller.roles]}
        calls.append(
            ({"command": case.subject} if case.form == "shell" else {"tool": tool, "args": args})
            | {"caller": caller}
        )
    before, after = (
        {each for rule in engine.policy.rules for each in _essence(rule)} for engine in (old, new)
    )
    changed = {(kind, pattern) for kind, pattern, *_ in before ^ after}
    if old.policy.default != new.policy.default:
        changed |= {(kind, "*") for kind in ("read", "write", "run", "net", "tool")}
    for kind, pattern in sorted(changed):
        subjects = {example(new, kind, pattern)}
        if pattern == "*":
            subjects |= {"read": {"/srv/x"}, "write": {"/srv/x"}, "run": {"ls", "rm x"}}.get(
                kind, set()
            )
        subjects = {"subagent", "search"} if (kind, pattern) == ("use", "*") else subjects
        calls += ({"tool": EFFECT_TOOL, "args": {kind: each}} for each in sorted(subjects))
    yield from {json.dumps(each): each for each in calls}.values()
