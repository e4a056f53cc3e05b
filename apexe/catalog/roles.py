"""The role language: what a command does with an argument. docs/catalog.md is its manual."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from apexe.catalog.model import Command, Role
from apexe.core.errors import LoadError, Position
from apexe.core.text import did_you_mean

TRAITS = ("readonly", "destructive", "idempotent", "open_world")

# A modifier that ends in `=` takes a value.
_SELECTORS = ("nth=", "default=", "split=", "match=", "skip=", "after=", "past=", "upto=", "value=")
_VALUE = (*_SELECTORS, "unknown")
_PATH = (*_VALUE, "tree", "tree=", "anything", "under=", "remote", "nofollow")

_MODIFIERS: dict[str, tuple[str, ...]] = {
    "read": _PATH,
    "list": _PATH,
    "write": (*_PATH, "stream"),
    "edit": (*_PATH, "stream"),
    "delete": _PATH,
    "path": (),
    "copy": (*_PATH, "slash"),
    "move": _PATH,
    "link": (*_PATH, "symbolic"),
    "destination": (*_VALUE, "folder", "exact", "parents", "remote", "stream", "prune"),
    "unpack": (*_VALUE, "under=", "flat"),
    "patch": (*_VALUE, "under=", "strip="),
    "chdir": _VALUE,
    "include": _SELECTORS,
    "exclude": (*_SELECTORS, "files", "folders"),
    "glob": _SELECTORS,
    "depth": _SELECTORS,
    "skips": ("hidden", "ignored"),
    "follows": (),
    "net": (*_VALUE, "url", "method="),
    "port": _SELECTORS,
    "method": _VALUE,
    "command": (*_VALUE, "assigns"),
    "module": _SELECTORS,
    "run": (*_VALUE, "bare"),
    "shell": (*_VALUE, "appends"),
    "assign": _VALUE,
    "code": _SELECTORS,
    "project": _SELECTORS,
    "target": _VALUE,
    "about": (),
    "is": TRAITS,
    "not": TRAITS,
    "prints": ("input", "number", "name"),
    "reveals": _VALUE,
}
PATH_ACTIONS = frozenset(
    {"read", "list", "write", "edit", "delete", "path", "copy", "move", "link"}
    | {"destination", "unpack", "patch", "chdir"}
)
_KEYWORDS = ("if", "only", "unless")
_TOKEN = re.compile(r"(?:[^\s;']|'[^']*')+|[;']")


def parse_roles(text: str, position: Position | None = None) -> tuple[Role, ...]:
    """Read `read tree if recursive; delete if remove`. A mistake is a LoadError at `position`."""
    try:
        return tuple(parse_role(words) for words in clauses(text))
    except LoadError as error:
        raise LoadError(error.message, position, error.hint) from None


def clauses(text: str) -> Iterator[list[str]]:
    """The words of each clause. Single quotes protect spaces and semicolons."""
    words: list[str] = []
    for token in (*_TOKEN.findall(text), ";"):
        if token == "'":
            raise LoadError(f"a quote is not closed in `{text}`")
        if token != ";":
            words.append(token.replace("'", ""))
        elif words:
            yield words
            words = []


def parse_role(words: list[str]) -> Role:
    action, *rest = words
    if action not in _MODIFIERS:
        hint = did_you_mean(action, _MODIFIERS) or f"the roles are: {', '.join(_MODIFIERS)}"
        raise LoadError(f"unknown role `{action}`", hint=hint)
    role = Role(action, tuple(_leading(rest)))
    while rest:
        keyword = rest.pop(0)
        if keyword == "only" and (not rest or rest.pop(0) != "if"):
            raise LoadError("`only` must be followed by `if`")
        names = tuple(_leading(rest))
        if not names:
            raise LoadError(f"`{keyword}` must be followed by the name of a flag or operand")
        if keyword == "unless":
            role = replace(role, unless=role.unless + names)
        elif keyword == "if" and "tree" in role.modifiers:
            tree = f"tree={'|'.join(names)}"
            modifiers = tuple(tree if each == "tree" else each for each in role.modifiers)
            role = replace(role, modifiers=modifiers)
        else:
            role = replace(role, when=role.when + names)
    for modifier in role.modifiers:
        _check_modifier(action, modifier)
    return role


def check_conditions(command: Command, outer: Collection[str] = ()) -> None:
    """Raise a LoadError if a role of the command speaks of a flag or operand that it lacks."""
    parameters = (*command.flags, *command.operands)
    names = {*outer, *(each.name for each in parameters)}
    roles = (*command.roles, *(role for each in parameters for role in each.roles))
    mentioned = [name for role in roles for name in mentions(role)]
    mentioned += [name for operand in command.operands for name in operand.absent_with]
    for name in mentioned:
        if name not in names and not name.startswith("/") and not _below(command, name):
            message = f"`{command.name}` has no flag or operand named `{name}`"
            raise LoadError(message, hint=did_you_mean(name, names))
    for subcommand in command.subcommands.values():
        check_conditions(subcommand, names)


def mentions(role: Role) -> Iterator[str]:
    """The names of the flags and operands that a role depends on."""
    others = (role.options.get(key, "") for key in ("tree", "under", "strip"))
    for condition in (*role.when, *role.unless, *"|".join(others).split("|")):
        for part in filter(None, condition.split("+")):
            yield part.partition("=")[0]


def _below(command: Command, name: str) -> bool:
    return any(
        any(each.name == name for each in (*sub.flags, *sub.operands)) or _below(sub, name)
        for sub in command.subcommands.values()
    )


def _leading(words: list[str]) -> Iterator[str]:
    while words and words[0] not in _KEYWORDS:
        yield words.pop(0)


def _check_modifier(action: str, modifier: str) -> None:
    name, equals, value = modifier.partition("=")
    allowed = _MODIFIERS[action]
    if name + equals not in allowed:
        hint = did_you_mean(name + equals, allowed) or f"it takes: {' '.join(allowed) or 'nothing'}"
        raise LoadError(f"the role `{action}` does not take `{modifier}`", hint=hint)
    if equals and not value:
        raise LoadError(f"`{modifier}` needs a value")
    if name == "nth" and not (value.isdecimal() and int(value) > 0):
        raise LoadError(f"`{modifier}` must count from 1")
