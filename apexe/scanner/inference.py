"""From what a scan found to the catalog's terms: types, choices, defaults and traits."""

import re
from dataclasses import replace
from typing import Any

from apexe.catalog.model import Command, Flag, Operand, Role, Syntax, ValueType, flag_name
from apexe.catalog.roles import PATH_ACTIONS
from apexe.core.effects import Traits
from apexe.scanner.model import ScannedCommand, ScannedFlag, ScannedOperand

_READONLY = (
    "list ls show get status info version help describe view cat log diff search find check "
    "inspect display print whoami top ps"
)
_DESTRUCTIVE = "delete rm remove destroy purge drop kill prune clean reset format wipe erase"
_IDEMPOTENT = "get list show status info describe version help check"
_OPEN_WORLD = (
    "push pull fetch clone publish upload download install uninstall deploy sync login logout"
)
_LAUNCHERS = (
    "env xargs nice ionice nohup timeout chroot setsid stdbuf script watch time sudo doas su"
)
_CLIENTS = "curl wget ssh scp sftp rsync nc netcat telnet ftp http httpie wscat"
_ESCALATING = (
    "--force -f --hard --recursive -r --all --prune --no-preserve-root --cascade --purge --yes -y"
)

_PATH = re.compile(
    r"(?i)file|path|dir|folder|archive|^(?:src|source|dest|destination|target|input|output|log)s?$"
)
_URL = re.compile(r"(?i)^ur[li]s?$|[-_ ]ur[li]$")
_INTEGER = re.compile(r"(?i)n|num|number|count|u?int\d*|integer(?: range.*)?|#|jobs|depth|port")
_SENSITIVE = re.compile(r"(?i)passw(?:or)?d|passphrase|secret|token|api[-_ ]?key|credential|bearer")
_CHOICES = re.compile(
    r"\[(?:possible values|choices): ([^\]]+)\]|\(choices: (.+?)(?:, default:.*?)?\)"
)
_DEFAULT = re.compile(r"[\[(]default(?::| is|) +\"?([^\s\])\";,]+)\"?[\]);]")
_REPEATS = re.compile(r"(?i)multiple times|more than once|(?:can|may) be repeated|repeatable")
_TYPES: dict[str, ValueType] = {
    "integer": "integer",
    "float": "number",
    "path": "path",
    "url": "url",
    "string": "string",
    "enum": "string",
}
_LAUNCHING = ("run", "shell", "code")
_BEYOND_READING = ("write", "edit", "delete", "move", "destination", "unpack", "patch", "net")
_CHANGING = "delete remove destroy purge prune erase wipe write"
_MAX_SUMMARY = 200


def command_of(
    scanned: ScannedCommand, entry: Command | None, annotations: dict[str, bool]
) -> Command:
    """`entry` is the catalog's word on this same command, which beats any guess."""
    page = scanned.page
    traits = _traits(scanned.words, entry)
    flags = [
        _flag(flag, entry, traits.readonly, page.style)
        for flag in page.flags
        if flag.spellings and "--help" not in flag.spellings
    ]
    by_spelling = {spelling: flag.name for flag in flags for spelling in flag.spellings}
    flags = [
        replace(
            flag,
            conflicts=tuple(by_spelling[each] for each in flag.conflicts if each in by_spelling),
        )
        for flag in flags
    ]
    operands = [*map(_operand, page.operands)]
    if (
        entry
        and not any(each.stated for each in page.operands)
        and (entry.operands or not entry.subcommands)
    ):
        operands = [_stated_operand(each, entry) for each in entry.operands]
    mistaken = any(each.name.replace("_", "-") in page.subcommands for each in page.operands)
    if page.subcommands and (mistaken or not page.runs_alone):
        subcommand = Operand(
            name="subcommand",
            summary=f"One of: {', '.join(page.subcommands)}"[:400],
            # git's usage lists the flags of the subcommands, and not of the group.
            placement="before-flags" if page.style == "git" and scanned.words[1:] else None,
        )
        operands = [] if scanned.children else [subcommand, Operand(name="arguments", repeats=True)]
    if page.subcommands and operands:
        # An operand can name any of them.
        traits = replace(traits, readonly=False, idempotent=False)
    separable = entry.syntax.end_of_options if entry else page.end_of_options
    return Command(
        scanned.words[-1],
        page.description,
        flags=tuple(flags),
        operands=tuple(operands),
        traits=replace(
            traits,
            **{key: value for key, value in annotations.items() if key != "requires_approval"},
        ),
        syntax=Syntax(end_of_options=separable),
    )


def _traits(words: tuple[str, ...], entry: Command | None) -> Traits:
    program, leaf = words[0].lower(), words[-1].lower()
    launches = program in _LAUNCHERS.split()
    open_world = leaf in _OPEN_WORLD.split() or program in _CLIENTS.split()
    # A look at a remote asks the host, unless the catalog says that its answer never changes.
    if "remote" in re.split("[- ]", " ".join(words[1:])):
        open_world |= not (entry and entry.traits.idempotent) and (
            entry.traits.readonly if entry else leaf in _READONLY.split()
        )
    if entry is None:
        return Traits(
            leaf in _READONLY.split() and not launches,
            leaf in _DESTRUCTIVE.split() or launches,
            leaf in _IDEMPOTENT.split(),
            open_world,
        )
    actions = {
        role.action
        for role in (*entry.roles, *(role for each in entry.operands for role in each.roles))
    }
    launches |= bool(actions & {"command", "shell"}) or (entry.language or "").startswith(
        "launchers"
    )
    # With a language of its own, a program can do what no argument's role shows.
    harmless = not (
        launches
        or actions & {"write", "edit", "delete"}
        or entry.language in ("find", "sed", "awk")
    ) and words[1:] != ("config",)
    return Traits(
        entry.traits.readonly and harmless,
        entry.traits.destructive or launches or leaf in _DESTRUCTIVE.split(),
        entry.traits.idempotent and not launches,
        entry.traits.open_world or open_world or "net" in actions,
    )


def _summary(text: str) -> str:
    text = " ".join(text.split())
    return (
        text
        if len(text) <= _MAX_SUMMARY
        else re.sub(r"(?<=\w\.) [A-Z].*|\s\S*$", "", text[:_MAX_SUMMARY], count=1)
    )


def _type(placeholder: str, name: str, stated: dict[str, Any]) -> ValueType:
    if stated.get("type") in _TYPES:
        return _TYPES[stated["type"]]
    if _URL.search(placeholder) or _URL.search(name):
        return "url"
    if _INTEGER.fullmatch(placeholder):
        return "integer"
    if re.fullmatch(r"(?i)float\d*", placeholder):
        return "number"
    vague = placeholder.lower() in (
        "",
        "string",
        "str",
        "text",
        "val",
        "value",
        "arg",
        name.lower(),
    )
    named = _PATH.search(name if vague else placeholder)
    return (
        "path"
        if named
        and not re.search(r"(?i)profile|direct(?!or)|redir|format|type", name + placeholder)
        else "string"
    )


def _choices(flag: ScannedFlag) -> tuple[str, ...]:
    if flag.stated.get("enum_values"):
        return tuple(flag.stated["enum_values"])
    # A list of values that may be joined by commas is no enumeration.
    if listed := _CHOICES.search(flag.description):
        words = [each.strip(" \"'") for each in (listed[1] or listed[2]).split(",")]
    else:
        braced = flag.placeholder.startswith("{")
        words = re.split(r"[|,]" if braced else r"\|", flag.placeholder.strip("{}[]()"))
    plain = len(words) > 1 and all(re.fullmatch(r"[a-z0-9][\w.+-]*", each) for each in words)
    return (
        tuple(words)
        if plain and not _PATH.search(flag.placeholder) and "comma" not in flag.description
        else ()
    )


def _does_more_than_read(name: str, kind: ValueType, known: Flag | None) -> bool:
    if known is None:
        writes = kind == "path" and name.partition("_")[0] in ("out", "output")
        return writes or name in _CHANGING.split() or name.startswith(("delete_", "write_"))
    return any(
        role.action in _BEYOND_READING
        or (role.action == "not" and "readonly" in role.modifiers)
        or (role.action == "is" and bool({"destructive", "open_world"} & role.options.keys()))
        for role in known.roles
    )


def _flag(scanned: ScannedFlag, entry: Command | None, readonly: bool, style: str) -> Flag:
    spellings, stated, text = tuple(scanned.spellings), scanned.stated, scanned.description
    name = flag_name(spellings)
    known = (
        next(filter(None, (entry.by_spelling.get(each) for each in spellings)), None)
        if entry
        else None
    )
    roles = known.roles if known else ()
    kind = _type(scanned.placeholder, name, stated)
    if (
        known
        and not stated.get("type")
        and kind == "path"
        and not any(role.action in PATH_ACTIONS for role in roles)
    ):
        kind = "string"
    valued = scanned.takes != "none"
    launches = any(
        role.action in _LAUNCHING and not {"skip", "match"} & role.options.keys() for role in roles
    )
    launches |= (
        known is None
        and valued
        and bool(re.fullmatch(r"(?i)command|cmd|prog(?:ram)?", scanned.placeholder))
    )
    launches |= name in ("exec", "execdir", "ok", "okdir")
    escalates = bool(known and known.escalates) or any(
        each in _ESCALATING.split() for each in spellings[-1:]
    )
    escalates |= readonly and _does_more_than_read(name, kind, known)
    default = stated.get("default") or next(iter(_DEFAULT.findall(text)), None)
    if kind == "integer":
        default = int(default) if default and re.fullmatch(r"-?\d{1,15}", default) else None
    repeats = (
        scanned.repeats
        or scanned.arity > 1
        or bool(_REPEATS.search(text))
        or bool(re.fullmatch(r"strings|string(?:Array|Slice|ToString)|list", scanned.placeholder))
    )
    return Flag(
        name=name,
        spellings=spellings,
        takes="required" if scanned.greedy else scanned.takes,
        attached=style == "git" and scanned.attached and scanned.takes == "required",
        arity=scanned.arity,
        greedy=scanned.greedy,
        confirmed=known is not None
        and known.takes == scanned.takes == "required"
        and known.arity == 1
        and not any(each.startswith("--") for each in spellings),
        summary=_summary(text),
        type=kind,
        choices=_choices(scanned),
        default=default if valued and kind != "number" and not repeats else None,
        required=scanned.required or (valued and "[required]" in text),
        repeats=valued and (repeats or bool(known and known.repeats)),
        sensitive=valued
        and kind != "path"
        and bool(_SENSITIVE.search(f"{name} {scanned.placeholder} {text[:60]}")),
        conflicts=tuple(stated.get("conflicts_with", ())),
        placement="before-operands" if stated.get("before_operands") else None,
        roles=(Role("code"),)
        if stated.get("risk", "executes" if launches else "") == "executes"
        else (),
        escalates=stated.get("risk", "escalates" if escalates else "") == "escalates",
    )


def _operand(scanned: ScannedOperand) -> Operand:
    return Operand(
        name=scanned.name,
        summary=_summary(scanned.description),
        type=_type("", scanned.name, scanned.stated),
        required=scanned.required,
        repeats=scanned.repeats,
        placement="before-flags" if scanned.stated.get("before_flags") else None,
    )


def _stated_operand(operand: Operand, entry: Command) -> Operand:
    placement = "before-flags" if entry.language == "find" else operand.placement
    return replace(
        operand, required=operand.required and not operand.absent_with, placement=placement
    )
