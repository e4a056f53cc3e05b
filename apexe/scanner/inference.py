"""From what a scan found to the catalog's terms: types, choices, defaults and traits."""

import re
from dataclasses import replace
from typing import Any

from apexe.catalog.model import Command, Flag, Operand, Role, Syntax, ValueType, flag_name
from apexe.catalog.roles import PATH_ACTIONS
from apexe.core.effects import Traits
from apexe.scanner.model import Page, ScannedCommand, ScannedFlag, ScannedOperand


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_READONLY = _words(
    "list ls show get status info version help describe view cat log diff search find check "
    "inspect display print whoami top ps"
)
_DESTRUCTIVE = _words(
    "delete rm remove destroy purge drop kill prune clean reset format wipe erase"
)
_IDEMPOTENT = _words("get list show status info describe version help check")
_OPEN_WORLD = _words(
    "push pull fetch clone publish upload download install uninstall deploy sync login logout"
)
_LAUNCHERS = _words(
    "env xargs nice ionice nohup timeout chroot setsid stdbuf script watch time sudo doas su"
)
_CLIENTS = _words("curl wget ssh scp sftp rsync nc netcat telnet ftp http httpie wscat")
_FORCING = _words("--force -f --hard --prune --no-preserve-root --cascade --purge --yes -y")
_WIDENING = _words("--recursive -r --all")

_PATH = re.compile(
    r"(?i)file|path|dir|folder|archive|^(?:src|source|dest|destination|target|input|output|log)s?$"
)
_NO_PATH = re.compile(r"(?i)profile|direct(?!or)|redir|format|type")
_URL = re.compile(r"(?i)^ur[li]s?$|[-_ ]ur[li]$")
_INTEGER = re.compile(r"(?i)n|num|number|count|u?int\d*|integer(?: range.*)?|#|jobs|depth|port")
_SENSITIVE = re.compile(r"(?i)passw(?:or)?d|passphrase|secret|token|api[-_ ]?key|credential|bearer")
_CHOICES = re.compile(r"\[(?:possible values|choices): ([^][]+)\]|\(choices: ([^()]+)\)")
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
_CHANGING = _words("delete remove destroy purge prune erase wipe write")
_COMMAND_WORDS = _words("command cmd prog program")
_LIST_WORDS = _words("strings stringArray stringSlice stringToString list")
_VAGUE_WORDS = _words("string str text val value arg")
_MAX_SUMMARY = 200


def command_of(
    scanned: ScannedCommand, entry: Command | None, annotations: dict[str, bool]
) -> Command:
    """`entry` is the catalog's word on this same command, which beats any guess."""
    page = scanned.page
    traits = _traits(scanned.words, entry)
    shown = [flag for flag in page.flags if flag.spellings and "--help" not in flag.spellings]
    names: dict[str, str] = {}
    for flag in shown:
        names |= dict.fromkeys(flag.spellings, flag_name(tuple(flag.spellings)))
    flags = [_flag(flag, page, entry, traits.readonly, names) for flag in shown]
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
            placement="before-flags" if page.flags_follow_subcommand else None,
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
    launches = program in _LAUNCHERS
    open_world = leaf in _OPEN_WORLD or program in _CLIENTS
    # A look at a remote asks the host, unless the catalog says that its answer never changes.
    if "remote" in re.split("[- ]", " ".join(words[1:])):
        open_world |= not (entry and entry.traits.idempotent) and (
            entry.traits.readonly if entry else leaf in _READONLY
        )
    if entry is None:
        return Traits(
            leaf in _READONLY and not launches,
            leaf in _DESTRUCTIVE or launches,
            leaf in _IDEMPOTENT,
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
        entry.traits.destructive or launches or leaf in _DESTRUCTIVE,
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
    vague = not placeholder or placeholder.lower() in _VAGUE_WORDS
    named = _PATH.search(name if vague or placeholder.lower() == name.lower() else placeholder)
    return "path" if named and not _NO_PATH.search(name + placeholder) else "string"


def _choices(flag: ScannedFlag) -> tuple[str, ...]:
    if flag.stated.get("enum_values"):
        return tuple(flag.stated["enum_values"])
    # A list of values that may be joined by commas is no enumeration.
    if listed := _CHOICES.search(flag.description):
        values = (listed[1] or listed[2]).partition(", default:")[0]
        words = [each.strip(" \"'") for each in values.split(",")]
    else:
        braced = flag.placeholder.startswith("{")
        words = re.split(r"[|,]" if braced else r"\|", flag.placeholder.strip("{}[]()"))
    plain = len(words) > 1 and all(re.fullmatch(r"[a-z0-9][\w.+-]*", each) for each in words)
    return (
        tuple(words)
        if plain and not _PATH.search(flag.placeholder) and "comma" not in flag.description
        else ()
    )


def _escalates(scanned: ScannedFlag, kind: ValueType, known: Flag | None, readonly: bool) -> bool:
    """Whether a call that sends it needs approval."""
    if known and known.escalates:
        return True
    spelling, name = scanned.spellings[-1], flag_name(tuple(scanned.spellings))
    if not readonly:
        return spelling in _FORCING or spelling in _WIDENING
    # To read more is still to read, so here only what goes beyond reading counts.
    if known:
        return any(
            role.action in _BEYOND_READING
            or (role.action == "not" and "readonly" in role.modifiers)
            or (role.action == "is" and bool({"destructive", "open_world"} & role.options.keys()))
            for role in known.roles
        )
    return (
        spelling in _FORCING
        or name in _CHANGING
        or name.startswith(("delete_", "write_"))
        or (kind == "path" and name.partition("_")[0] in ("out", "output"))
    )


def _launches(scanned: ScannedFlag, name: str, known: Flag | None) -> bool:
    if name in ("exec", "execdir", "ok", "okdir"):
        return True
    if known is None:
        return scanned.takes != "none" and scanned.placeholder.lower() in _COMMAND_WORDS
    return any(
        role.action in _LAUNCHING and not {"skip", "match"} & role.options.keys()
        for role in known.roles
    )


def _flag(
    scanned: ScannedFlag, page: Page, entry: Command | None, readonly: bool, names: dict[str, str]
) -> Flag:
    spellings, stated, text = tuple(scanned.spellings), scanned.stated, scanned.description
    name, valued = flag_name(spellings), scanned.takes != "none"
    known = next(filter(None, map(entry.by_spelling.get, spellings)), None) if entry else None
    kind = _type(scanned.placeholder, name, stated)
    if kind == "path" and known and not stated.get("type"):
        kind = "path" if any(role.action in PATH_ACTIONS for role in known.roles) else "string"
    default = stated.get("default") or (valued and next(iter(_DEFAULT.findall(text)), None)) or None
    if kind == "integer":
        default = int(default) if default and re.fullmatch(r"-?\d{1,15}", default) else None
    repeats = valued and (
        scanned.repeats
        or scanned.arity > 1
        or bool(known and known.repeats)
        or scanned.placeholder in _LIST_WORDS
        or bool(_REPEATS.search(text))
    )
    launches, escalates = (
        _launches(scanned, name, known),
        _escalates(scanned, kind, known, readonly),
    )
    if "risk" in stated:
        launches, escalates = stated["risk"] == "executes", stated["risk"] == "escalates"
    return Flag(
        name=name,
        spellings=spellings,
        takes="required" if scanned.greedy else scanned.takes,
        attached=page.attaches_values and scanned.attached and scanned.takes == "required",
        arity=scanned.arity,
        greedy=scanned.greedy,
        confirmed=known is not None
        and known.takes == scanned.takes == "required"
        and known.arity == 1
        and not any(each.startswith("--") for each in spellings),
        summary=_summary(text),
        type=kind,
        choices=_choices(scanned) if valued else (),
        default=default if valued and kind != "number" and not repeats else None,
        required=scanned.required or (valued and "[required]" in text),
        repeats=repeats,
        sensitive=valued
        and kind != "path"
        and bool(_SENSITIVE.search(f"{name} {scanned.placeholder} {text[:60]}")),
        conflicts=tuple(names[each] for each in stated.get("conflicts_with", ()) if each in names),
        placement="before-operands" if stated.get("before_operands") else None,
        roles=(Role("code"),) if launches else (),
        escalates=escalates,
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
