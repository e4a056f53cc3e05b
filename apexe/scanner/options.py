"""Building blocks for the option lists that nearly every help text and manual has."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from apexe.catalog.model import Takes
from apexe.scanner.model import ScannedFlag
from apexe.scanner.text import MAX_TEXT

_LONG = r"--(?:\[[a-z]+-?\])?[A-Za-z0-9][\w.+-]*(?<![.])(?:\[-[\w-]+\]|\[[a-z]{1,3}\](?=[\s,]|$))?"
SPELLING = rf"(?:{_LONG}|-(?:\[no-?\])?[A-Za-z0-9][\w-]*|-[?#@:.%](?!\w))"
_SPELLING = re.compile(SPELLING)
_NEXT = re.compile(rf"\s*(?:,|/|\||;| or )\s*(?={SPELLING})| {{1,2}}(?=--\w)| (?=-\w\b)")
_PATTERN = re.compile(r"-(?:NUM|NUMBER|COUNT|\d{3,})$|--[A-Z]{3,}-[a-z]|-[a-z]{3,}[XYZ]{2,}$")
"""Stands for a family of flags, and is none itself."""
GLUED = re.compile(r"(-[A-Z])(level|dir|directory|file|path|name|num|number)")
"""A short flag with its placeholder attached: `-Olevel`."""
_MAX_SPELLINGS = 16
_CLOSERS = {"<": ">", "[": "]", "{": "}", "(": ")"}
_MARK = re.compile(r"[][<>{}() ,]")
_UPPER = re.compile(r"[A-Z#][^a-z]*$|[A-Z_]{2,}[\[=:|/<,(]")


@dataclass
class Entry:
    """A line that starts with a flag, and the lines of description under it."""

    head: str
    indent: int
    lines: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Dialect:
    """How a page writes values."""

    bare_values: bool = True
    """A value may be a plain word. If not, it is always in brackets."""
    fixed_values: bool = False
    """`--check=quiet` shows one value, where `--check=WORD` shows a placeholder."""
    short_optional: bool = True
    """`-c, --color[=WHEN]` lets `-c` take the value too."""
    bracketed_choices: bool = False
    """`[a|b]` lists choices, and does not make the value optional."""
    tags: bool = False
    """The head holds no description, as in a manual."""


@dataclass
class _Form:
    spelling: str
    value: str = ""
    takes: Takes = "none"
    attached: bool = False
    repeats: bool = False


def entries(lines: Iterable[str]) -> list[Entry]:
    found: list[Entry] = []
    current, column, previous = None, 0, ""
    for line in lines:
        text = line.strip()
        indent = len(line) - len(line.lstrip())
        if not text:
            continue
        # After the ranges `N-` and `N-M` comes `-M`, which is no flag.
        starts = _SPELLING.match(text) is not None and not re.match(r"[A-Z]-[A-Z]\s", previous)
        previous = text
        if (
            current
            and indent > current.indent
            and (not starts or indent >= (column or current.indent + 9))
        ):
            current.lines.append(text)
            column = column or indent
        elif starts and (indent or re.search(r"\S  +\S|^\S+(, \S+)?( \S+)?$| : ", text)):
            if current and current.head.endswith(",") and not current.lines:
                current.head += f" {text}"
                continue
            found.append(current := Entry(text, indent))
            gap = re.search(r"(?<!,)  +(?=[^-\s])", text)
            column = min(indent + gap.end(), indent + 24) if gap else 0
        else:
            current = None
    return found


def flags_of(listed: Sequence[Entry], dialect: Dialect) -> list[ScannedFlag]:
    flags: dict[str, ScannedFlag] = {}
    for entry in listed:
        below = " ".join(entry.lines)[:MAX_TEXT]
        for forms, description in _heads(entry.head, dialect):
            text = f"{description} {below}".strip()
            attached = any(form.attached for form in forms)
            for flag in _group(_share_values(forms, dialect), text):
                _add(flags, flag, attached)
    return list({id(flag): flag for flag in flags.values()}.values())


def _heads(head: str, dialect: Dialect) -> Iterator[tuple[list[_Form], str]]:
    forms, rest = _read_head(head, dialect)
    # Short help sometimes puts several options on a line: `-c Create  -r Add`.
    while following := re.search(r"  +(?=-[A-Za-z] [A-Z][a-z])", rest):
        yield forms, rest[: following.start()]
        forms, rest = _read_head(rest[following.end() :], dialect)
    yield forms, rest


def _read_head(head: str, dialect: Dialect) -> tuple[list[_Form], str]:
    # `-kWORD, --keyword=WORD`, and `-1 ("one"), --single`.
    head = re.sub(r"^(-\w)([A-Z]{2,})(?=, --[\w-]+=\2)", r"\1 \2", head)
    head = re.sub(r'^(-\w) \("\w+"\)', r"\1", head)
    # `-<number>, -n <number>` starts with a pattern, which is no spelling.
    head = re.sub(r"^-<\w+>, ", "", head)
    forms: list[_Form] = []
    at = 0
    while len(forms) < _MAX_SPELLINGS and (spelling := _SPELLING.match(head, at)):
        form, at = _Form(spelling[0]), spelling.end()
        if glued := GLUED.fullmatch(form.spelling):
            form = _Form(glued[1], f"[{glued[2]}]")
        while end := _value_end(head, at, dialect, first=not form.value):
            form.value, at = form.value + head[at:end], end
        _classify(form, dialect)
        forms.append(form)
        if not (separator := _NEXT.match(head, at)):
            break
        at = separator.end()
    return forms, head[at:].lstrip(" ,:").removeprefix("- ")


def token_end(text: str, at: int) -> int:
    """The end of a word in which brackets may hold spaces."""
    waiting: list[str] = []
    for mark in _MARK.finditer(text, at):
        char, index = mark[0], mark.start()
        if char in _CLOSERS and text.find(_CLOSERS[char], index) >= 0:
            waiting.append(_CLOSERS[char])
        elif waiting and char == waiting[-1]:
            waiting.pop()
        elif text.startswith("  ", index) or (
            not waiting and (char == " " or re.match(r", *-", text[index : index + 4]))
        ):
            return index
    return len(text)


def _value_end(head: str, at: int, dialect: Dialect, first: bool) -> int:
    """Where the value that starts here ends, or 0 if none does."""
    char = head[at : at + 1]
    if first and char and (char in "=[<{" or head.startswith("...", at)):
        return token_end(head, at)
    if char != " " or head[at + 1 : at + 2] in ("", " ") or _NEXT.match(head, at):
        return 0
    end = token_end(head, at + 1)
    word, after = head[at + 1 : end], head[end:]
    alone = not after or after.startswith("  ") or _NEXT.match(after) is not None
    if word[0] in "<[{" or word == "..." or (word[0] == "(" and "|" in word):
        return end
    if dialect.tags:
        return end if (first and word[0].isalnum()) or word[0] in "#\"'=" else 0
    one_word_summary = word.istitle() and word[1:].islower() and re.match(r"$|  +-", after)
    if not dialect.bare_values or word in (":", "-") or one_word_summary:
        return 0
    if _UPPER.match(word) and (
        alone or (first and word not in ("A", "I")) or _UPPER.match(after.split()[0])
    ):
        return end
    return end if first and (alone or (word.islower() and re.match(r" [A-Z][a-z]", after))) else 0


def _classify(form: _Form, dialect: Dialect) -> None:
    value = form.value
    form.repeats = value.rstrip("] ").endswith("...") and "|" not in value and "," not in value
    form.attached = value.startswith(("=", "[="))
    bare = value.strip().removesuffix("...").strip()
    if bare:
        wrapped = bare.startswith("[") and _closes_last(bare)
        choices = dialect.bracketed_choices and "|" in bare and not form.attached
        form.takes = (
            "optional"
            if (wrapped and not choices) or (re.search(r"\w\[=.*\]$", bare) and bare[0].islower())
            else "required"
        )
        form.value = bare.strip("=[]<> ") if wrapped else bare.lstrip("=").strip("<> ")
    else:
        form.value = ""


def _closes_last(text: str) -> bool:
    level = 0
    for index, char in enumerate(text):
        level += (char == "[") - (char == "]")
        if level == 0:
            return index == len(text) - 1
    return False


def _share_values(forms: list[_Form], dialect: Dialect) -> list[_Form]:
    """`-o, --output=FILE` gives `-o` a value as well."""
    for index, form in enumerate(forms):
        donor = next((each for each in forms[index + 1 :] if each.value), None)
        if form.value or donor is None or donor.spelling == form.spelling:
            continue
        short = len(form.spelling) == 2
        fixed = (
            dialect.fixed_values and donor.attached and re.fullmatch(r"[a-z][a-z-]*", donor.value)
        )
        if (
            fixed
            or (short and len(donor.spelling) == 2)
            or _is_negation(form.spelling, donor.spelling)
        ):
            continue
        if donor.takes == "required" or dialect.short_optional or not short:
            form.value, form.takes, form.repeats = donor.value, donor.takes, donor.repeats
    return forms


def _is_negation(one: str, other: str) -> bool:
    return one.startswith("--no-") != other.startswith("--no-") and one.replace(
        "--no-", "--"
    ) == other.replace("--no-", "--")


def _group(forms: list[_Form], description: str) -> Iterator[ScannedFlag]:
    """Spellings are one flag if they take a value alike, and neither undoes the other."""
    groups: dict[tuple[Takes, bool], ScannedFlag] = {}
    for form in forms:
        for spelling, added in spellings_of(form.spelling):
            negated = added or any(
                _is_negation(spelling, each.spelling) and spelling.startswith("--no-")
                for each in forms
            )
            takes = "none" if added else form.takes
            flag = groups.setdefault(
                (takes, negated),
                ScannedFlag([], takes, form.value * (takes != "none"), description),
            )
            flag.repeats |= form.repeats
            flag.attached |= form.attached
            if spelling not in flag.spellings and not _PATTERN.match(spelling):
                flag.spellings.append(spelling)
    return (flag for flag in groups.values() if flag.spellings)


def spellings_of(written: str) -> list[tuple[str, bool]]:
    """`--[no-]color` is two spellings. The second of a pair says whether it is the negation."""
    found = re.fullmatch(r"(.*)\[(.*)\](.*)", written)
    if not found:
        return [(written, False)]
    return [(found[1] + found[3], False), ("".join(found.groups()), found[2].startswith("no"))]


def _add(flags: dict[str, ScannedFlag], flag: ScannedFlag, attached: bool) -> None:
    for spelling in [*flag.spellings]:
        if earlier := flags.get(spelling):
            flag.spellings.remove(spelling)
            # `--time` in one place and `--time=WORD` in another make the value optional.
            differs = {earlier.takes, flag.takes} == {"none", "required"}
            if differs and spelling.startswith("--") and (attached or earlier.takes == "required"):
                earlier.spellings.remove(spelling)
                placeholder = flag.placeholder or earlier.placeholder
                flags[spelling] = ScannedFlag(
                    [spelling], "optional", placeholder, earlier.description
                )
            elif (
                earlier.takes == flag.takes
                and flag.spellings
                and not any(each in flags for each in flag.spellings)
            ):
                earlier.spellings += flag.spellings
                flags |= dict.fromkeys(flag.spellings, earlier)
                return
    flags |= dict.fromkeys(flag.spellings, flag)
