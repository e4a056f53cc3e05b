"""The `acl.yaml` of Rust apexe: the first rule that matches a caller and a module decides."""

import logging
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from apexe.core.call import Call
from apexe.core.decision import Finding, Verdict
from apexe.core.effects import Effect
from apexe.core.errors import LoadError
from apexe.core.globs import escape, matches
from apexe.core.text import printable
from apexe.documents import Document, check_typing

_PATTERNS = {
    "type": "list",
    "required": True,
    "minlength": 1,
    "schema": {"type": "string", "empty": False},
}
_EFFECT = {"type": "string", "allowed": ["allow", "deny"]}
_RULE = {
    "callers": _PATTERNS,
    "targets": _PATTERNS,
    "effect": _EFFECT | {"required": True},
    "description": {"type": "string", "nullable": True},
    "conditions": {"type": "dict", "nullable": True},
    "approval": {"type": "string", "nullable": True, "allowed": ["required", "not_required"]},
}
_SCHEMA = {
    "rules": {"type": "list", "required": True, "schema": {"type": "dict", "schema": _RULE}},
    "default_effect": _EFFECT,
    "version": {},
}
_OPERATORS = ("$or", "$not")


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    index: int | None = None
    description: str = ""


def read_acl(path: str) -> Document:
    document = Document.read(path)
    document.check(_SCHEMA)
    for index, rule in enumerate(document.data["rules"]):
        if rule["effect"] == "deny" and rule.get("approval") == "required":
            raise LoadError(
                "a rule that denies cannot ask", document.position("rules", index, "approval")
            )
        for key in ("callers", "targets"):
            for number, pattern in enumerate(rule[key]):
                check_typing(pattern, document.position("rules", index, key, number))
            first, *rest = rule[key]
            arity = {"$or": len(rest) > 0, "$not": len(rest) == 1}.get(first, True)
            if not arity or any(each in _OPERATORS for each in rest):
                hint = "`$or` comes first and takes patterns; `$not` comes first and takes one"
                raise LoadError(
                    "this list is malformed", document.position("rules", index, key), hint
                )
    return document


class AclFile:
    def __init__(self, path: str, modules: Collection[str] = ()) -> None:
        self.document = read_acl(path)
        self.rules: list[dict[str, Any]] = self.document.data["rules"]
        self.default: Verdict = self.document.data.get("default_effect", "deny")
        self.labels = [
            f"{os.path.basename(path)}:{self.document.position('rules', index).line}"
            for index in range(len(self.rules))
        ]
        self.targets = [_Patterns(rule["targets"]) for rule in self.rules]
        self.callers = [_Patterns(rule["callers"]) for rule in self.rules]
        if modules:
            self.check_targets(modules)

    def check_targets(self, modules: Collection[str]) -> None:
        """A target that just misses a module would guard nothing."""
        unmatched = []
        for index, patterns in enumerate(self.targets):
            for target in (*patterns.exact.difference(modules), *patterns.wild):
                if target == "*" or any(matches(_glob(target), each) for each in modules):
                    continue
                loose = f"*{_glob(_loosely(target))}"
                near = [
                    each
                    for each in modules
                    if matches(loose, _loosely(each)) or _loosely(target).endswith(_loosely(each))
                ]
                if near:
                    position = self.document.position("rules", index, "targets")
                    raise LoadError(
                        f"the target `{target}` matches no module",
                        position,
                        f"did you mean `{near[0]}`?",
                    )
                unmatched.append(target)
        if unmatched:
            logging.getLogger("apexe").warning(
                "these ACL targets match no module: %s",
                printable(", ".join(sorted(unmatched)[:10])),
            )

    def ruling(self, call: Call, any_arguments: bool = False) -> Ruling:
        """With `any_arguments`, the best that some arguments could get."""
        sticky = False
        # To Rust apexe, every caller of a server is `@external`.
        names = ("@external",) if call.caller.id == "local" else ("@external", call.caller.id)
        for index, rule in enumerate(self.rules):
            if not (self.targets[index].match(call.tool) and self.callers[index].match(*names)):
                continue
            conditions, allows = rule.get("conditions") or {}, rule["effect"] == "allow"
            holds = (
                allows
                if any_arguments and "arguments" in str(conditions)
                else _holds(conditions, call)
            )
            asks = rule.get("approval") == "required"
            if holds or (holds is None and not allows):
                verdict: Verdict = "deny" if not allows else "ask" if asks or sticky else "allow"
                return Ruling(verdict, index, rule.get("description") or "")
            sticky |= holds is None and asks
        return Ruling("ask" if sticky and self.default == "allow" else self.default)

    def __call__(self, call: Call) -> Finding:
        ruling = self.ruling(call)
        default = f"the default of {os.path.basename(self.document.source.name)}"
        label = default if ruling.index is None else self.labels[ruling.index]
        return Finding(Effect("tool", call.tool), ruling.verdict, label, ruling.description)


class _Patterns:
    def __init__(self, patterns: list[str]) -> None:
        self.negated = patterns[0] == "$not"
        patterns = [each for each in patterns if each not in _OPERATORS]
        self.exact = {each for each in patterns if "*" not in each}
        self.wild = [each for each in patterns if "*" in each]

    def match(self, *names: str) -> bool:
        found = not self.exact.isdisjoint(names) or any(
            matches(_glob(each), name) for each in self.wild for name in names
        )
        return found != self.negated


def _glob(pattern: str) -> str:
    return "*".join(map(escape, pattern.split("*")))


def _loosely(name: str) -> str:
    return "." + re.sub(r"[-_/: ]", ".", name.lower())


def _holds(conditions: Any, call: Call) -> bool | None:
    if not isinstance(conditions, Mapping):
        return None
    outcomes = {_condition(key, value, call) for key, value in conditions.items()}
    return False if False in outcomes else None if None in outcomes else True


def _condition(key: str, value: Any, call: Call) -> bool | None:
    names = (
        value if isinstance(value, list) and all(isinstance(each, str) for each in value) else None
    )
    sent = call.args if isinstance(call.args, Mapping) else {}
    match key:
        case "roles" if names is not None:
            return any(role in names for role in call.caller.roles)
        case "identity_types" if names is not None:
            return call.caller.id != "local" and "user" in names
        case "max_call_depth":
            most = value.get("lte") if isinstance(value, Mapping) else value
            return most >= 1 if type(most) is int else None
        case "$or" if isinstance(value, list):
            outcomes = {_holds(each, call) for each in value}
            return True if True in outcomes else None if None in outcomes else False
        case "$not":
            return None if (holds := _holds(value, call)) is None else not holds
        case "arguments" if isinstance(value, Mapping) and value:
            return _holds({f"arguments.{name}": each for name, each in value.items()}, call)
        case "arguments.has_key" if names is not None:
            return any(name in sent for name in names)
        case "arguments.has_all_keys" if names is not None:
            return all(name in sent for name in names)
        case "arguments.has_none_of" if names is not None:
            return not any(name in sent for name in names)
    return None
