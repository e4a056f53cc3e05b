"""Drafts a policy: from what agents were seen to do, or from Claude Code's permission rules."""

import os
import re
import shlex
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from apexe.core.effects import Effect, RunEffect
from apexe.core.errors import ApexeError, LoadError
from apexe.core.globs import escape
from apexe.core.paths import is_within
from apexe.core.text import printable
from apexe.describe.tool_map import builtin_meanings, canonical_tool
from apexe.engine import Engine
from apexe.engine.describer import EFFECT_TOOL
from apexe.policy.printer import quoted
from apexe.workbench.records import Record
from apexe.workbench.replay import NO_EFFECTS, recorded_effects

Load = Callable[[str], Engine]
"""Gives the engine for a policy's text."""
_MAX_FOLDERS = 8
_MAX_SUBJECTS = 5000
_HEAD = 'include "apexe:secrets.apx"\n\ndefault ask\n'
_BARE_TOOLS = {"Bash": "run", "Read": "read", "Edit": "write", "Write": "write", "WebFetch": "net"}


def _rule(start: str, patterns: Iterable[str]) -> str:
    # A space inside a pattern must not become a line break.
    spelled = (quoted(each.replace(", ", "[,] ")).replace(" ", "\0") for each in sorted(patterns))
    text = f"{start} {', '.join(spelled)}"
    return textwrap.fill(
        text, 100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    ).replace("\0", " ")


def _pattern(effect: Effect, subject: str, engine: Engine) -> str:
    if isinstance(effect, RunEffect):
        program = (
            os.path.relpath(effect.path, engine.places.workspace)
            if effect.path and "path" in effect.caveats
            else ""
        )
        return shlex.join([escape(f"./{program}" if program else subject), *effect.subcommand])
    if effect.kind in ("net", "use", "tool"):
        return escape(subject)
    places = engine.places
    for name, root in (
        ("$workspace", places.workspace),
        ("$tmp", places.tmp),
        ("~", places.home),
        ("", ""),
    ):
        if is_within(subject, root):
            first, slash, _ = subject[len(root) + 1 :].partition("/")
            # Outside the project and the scratch folder, nothing wider than what was seen.
            if name in ("~", ""):
                return name + escape(subject[len(root) :])
            return (
                f"{name}/**"
                if name == "$tmp" or not first
                else f"{name}/{escape(first)}{slash and '/**'}"
            )
    raise AssertionError(subject)


def from_trail(records: Iterable[Record], load: Load) -> str:
    base = load(_HEAD)
    seen: defaultdict[str, dict[str, str]] = defaultdict(dict)
    left_out: set[str] = set()
    for record in (each for each in records if "effects" in each):
        for index, effect in enumerate(recorded_effects(record)):
            subject, kind = effect.subject, "write" if effect.kind == "delete" else effect.kind
            if (
                effect.guessed
                or (index == 0 and record.get("builtin"))
                or len(seen[kind]) > _MAX_SUBJECTS
            ):
                continue
            if subject is None or (isinstance(effect, RunEffect) and effect.caveats - {"path"}):
                left_out.add(f"{effect}, which could not be seen whole")
                continue
            pattern = _pattern(effect, subject, base)
            sample = pattern if kind == "run" else subject.removeprefix(f"{base.places.workspace}/")
            if pattern in seen[kind]:
                continue
            if (
                kind in ("read", "write")
                and base.check(EFFECT_TOOL, {kind: subject}).verdict == "deny"
            ):
                left_out.add(f"{kind} {sample}, which is closed")
            else:
                seen[kind][pattern] = "." if subject == base.places.workspace else sample
    if not any(seen.values()):
        raise ApexeError(NO_EFFECTS)
    rules, cases = [], []
    for kind in ("read", "write", "run", "net", "use", "tool"):
        patterns, inside = (
            set(seen[kind]),
            {each for each in seen[kind] if each.startswith("$workspace")},
        )
        if len(inside) > _MAX_FOLDERS or "$workspace/**" in inside:
            patterns = patterns - inside | {"$workspace/**"}
        rules += [_rule(f"allow {kind}", patterns)] if patterns else []
        cases += [(kind, each) for each in sorted(seen[kind].values())[:3]]
    draft = "\n".join(
        ("# Drafted from an audit trail. Review it before you enforce it.\n", _HEAD, *rules)
    )
    engine = load(draft)
    passing = [
        f"  allow {kind} {quoted(each)}"
        for kind, each in cases
        if engine.check(EFFECT_TOOL, {kind: each}).verdict == "allow"
    ]
    notes = [f"# Left out: {printable(each)}" for each in sorted(left_out)[:20]]
    tests = [
        'test "what was seen is allowed" {',
        *passing,
        "}",
        "",
        'test "secrets are not" {',
        '  deny read ".env"',
        "}",
    ]
    return "\n".join((draft, *notes, "", *tests, ""))


def _carried(permission: str) -> Iterator[tuple[str, str | None]]:
    """The effects and patterns that one of Claude Code's permission rules stands for."""
    found = re.fullmatch(r"([\w*-]+)(?:\((.*)\))?", permission.strip(), re.S)
    if not found:
        return
    tool, specifier = found[1], None if found[2] in ("*", "") else found[2]
    meanings = builtin_meanings(tool, "claude")
    if tool.startswith("mcp__") and not specifier:
        yield (
            "tool",
            canonical_tool(tool if tool.count("__") > 1 else f"{tool}__*", {}, "claude")[0],
        )
    elif specifier is None and tool in _BARE_TOOLS:
        yield _BARE_TOOLS[tool], None
    elif specifier is None and meanings:
        yield ("use", meanings[0].keys[0]) if meanings[0].action == "use" else ("tool", tool)
    elif specifier and tool == "Bash":
        yield "run", re.sub(r":\*$| \*$", "", specifier)
    elif specifier and tool == "WebFetch" and specifier.startswith("domain:"):
        yield "net", specifier.removeprefix("domain:")
    elif specifier and tool in ("Read", "Edit", "Write"):
        # There, `//` is the root and `/` is the project.
        yield (
            _BARE_TOOLS[tool],
            specifier[1:]
            if specifier.startswith("//")
            else re.sub(r"^\.?/", "$workspace/", specifier),
        )


def from_claude(settings: Mapping[str, Any], load: Load) -> str:
    permissions = settings.get("permissions")
    if not isinstance(permissions, dict):
        raise ApexeError("these settings have no `permissions`")
    rules, notes = ['allow read "$workspace/**"', "allow run when known and readonly"], []
    for verdict in ("allow", "ask", "deny"):
        grouped: defaultdict[str, set[str]] = defaultdict(set)
        if not isinstance(listed := permissions.get(verdict) or [], list):
            raise ApexeError(f"`permissions.{verdict}` must be a list")
        for permission in map(str, listed):
            why = "apexe has no such rule"
            for kind, pattern in _carried(permission):
                try:
                    load(_rule(f"{verdict} {kind}", [pattern] if pattern else []))
                except LoadError as error:
                    why = error.message
                    continue
                why = ""
                if pattern is None:
                    rules.append(f"{verdict} {kind}")
                else:
                    grouped[kind].add(pattern)
                if (
                    kind == "run"
                    and pattern
                    and verdict == "allow"
                    and not permission.endswith("*)")
                ):
                    notes.append(f"# Now covers further arguments too: {printable(permission)}")
            notes += (
                [f"# Not carried over: {verdict} {printable(f'{permission}: {why}')}"]
                if why
                else []
            )
        rules += (_rule(f"{verdict} {kind}", patterns) for kind, patterns in grouped.items())
    for key in sorted(permissions.keys() - {"allow", "ask", "deny"}):
        notes.append(f"# Not carried over: the setting {printable(key)}")
    return "\n".join(
        (
            "# Drafted from Claude Code's permissions. Review it before you enforce it.\n",
            "default ask\n",
            *rules,
            *notes,
            "",
        )
    )
