"""Building blocks for usage lines: `tool [-abc] [-o FILE] source ... target`."""

import re
from collections.abc import Sequence
from itertools import chain

from apexe.catalog.model import Takes
from apexe.scanner.model import ScannedFlag, ScannedOperand
from apexe.scanner.options import GLUED, SPELLING, spellings_of, token_end
from apexe.scanner.text import MAX_TEXT

_HEADING = re.compile(r"\s*(?:usage|synopsis)\b:?", re.I)
_NOT_AN_OPERAND = re.compile(
    r"(?i)(?:.*[-_ ])?(?:options?|option\(s\)|opts|flags?|switches|(?:sub)?command|expression)"
)
_CALLED = re.compile(r"\s*(?:or:?\s+)?(?:\$ )?(\S+)\s*")
_FIRST_WORD = re.compile(r"(?:\[[^\]]*\]\s+)*(\S+)\s*")
_MAX_FORMS = 100
_MAX_NESTING = 10
_REST_OF_GROUP = re.compile(rf"(?:\s*\|\s*{SPELLING}){{,16}}[)}}](?= <)")
_FLAG = re.compile(rf"(?<![\w<>=-])({SPELLING})")


def split_usage(lines: Sequence[str], words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Each way to call the command, without its name, and the lines that are not usage."""

    def after_name(line: str) -> str | None:
        found = _CALLED.match(line)
        called = found[1].rpartition("/")[2] if found else ""
        named = not {words[0], words[-1]}.isdisjoint((called, called.rpartition(".")[0]))
        return line[found.end() :] if found and named else None

    headed = (n for n, line in enumerate(lines) if _HEADING.match(line))
    bare = (n for n, line in enumerate(lines[:3]) if re.search(r"[\[<]", after_name(line) or ""))
    start = end = next(chain(headed, bare), len(lines))
    forms: list[str] = []
    for end, line in enumerate([*lines[start:], ""], start):
        line = _HEADING.sub("", line, 1) if end == start else line
        text = line.strip()
        if not text:
            if forms or end > start + 2:
                break
        elif (form := after_name(line)) is not None:
            forms.append(form)
        elif not forms and not text.startswith("-"):
            forms.append(text.partition(" ")[2])
        elif forms and re.match(r" {8}| +[\[<({|]", line) and "  " not in text:
            forms[-1] = f"{forms[-1]} {text}"[:MAX_TEXT]
        else:
            break
    forms = [form.strip().partition("   ")[0] for form in forms[:_MAX_FORMS]]
    for word in words[1:]:
        firsts = [_FIRST_WORD.match(form) for form in forms]
        rests = [
            first.string[first.end() :] if first and first[1] == word else None for first in firsts
        ]
        # Commands may share one help, as `git log` and `git show` do.
        shared = any(rest is not None for rest in rests)
        forms = [
            form if rest is None else rest
            for form, rest in zip(forms, rests, strict=True)
            if rest is not None or not (shared and re.match("[a-z]", form))
        ]
    return forms, [*lines[:start], "", *lines[end:]]


def usage_flags(forms: Sequence[str], bundles: bool) -> list[ScannedFlag]:
    """A flag in brackets of its own shows best whether it takes a value."""
    best: dict[str, tuple[bool, ScannedFlag]] = {}
    for form in forms:
        for found in _FLAG.finditer(form):
            written, rest = found[1], form[found.end() : found.end() + 500]
            # In `(-m | --message) <text>`, the value follows the group.
            if group := _REST_OF_GROUP.match(rest):
                rest = rest[group.end() :]
            takes, placeholder = _value(rest)
            enclosed = form.count("[", 0, found.start()) > form.count("]", 0, found.start())
            spellings = spellings_of(written)
            if glued := GLUED.fullmatch(written):
                spellings, takes, placeholder = [(glued[1], False)], "optional", glued[2]
            elif bundles and re.fullmatch(r"-\w{2,}", written):
                spellings, takes = [(f"-{letter}", False) for letter in written[1:]], "none"
            for spelling, negated in spellings:
                flag = ScannedFlag([spelling], "none" if negated else takes, placeholder)
                if spelling not in best or enclosed > best[spelling][0]:
                    best[spelling] = enclosed, flag
    return [flag for _, flag in best.values()]


def _value(rest: str) -> tuple[Takes, str]:
    if found := re.match(r"\[=?([^\]]+)\]|\s\[([^-\]][^\]]*)\]\]", rest):
        return "optional", found[1] or found[2]
    if found := re.match(
        r"=(\S+)|\s?(<[^>]+>)|\s((?:\[[^-\]]+\])?[\w#{][^\s\]]*(?: \| \w[^\s\]]*)*)", rest
    ):
        return "required", (found[1] or found[2] or found[3]).strip("<>]").replace(" ", "")
    return "none", ""


def usage_operands(forms: Sequence[str], flags: Sequence[ScannedFlag]) -> list[ScannedOperand]:
    valued = {spelling for flag in flags if flag.takes == "required" for spelling in flag.spellings}
    ways = [_operands(form, valued, True) for form in forms]
    operands = next(filter(None, ways), [])
    fewest = min((sum(each.required for each in way) for way in ways), default=0)
    repeating = {each.name for way in ways for each in way if each.repeats}
    for index, operand in enumerate(operands):
        operand.repeats = operand.name in repeating
        operand.required &= index < fewest
    return list({operand.name: operand for operand in operands}.values())


def _operands(text: str, valued: set[str], required: bool, depth: int = 0) -> list[ScannedOperand]:
    at, skips, found = 0, False, list[ScannedOperand]()
    while at < len(text) and depth < _MAX_NESTING:
        end = max(token_end(text, at), at + 1)
        token, at = text[at:end].strip(), end
        if not token:
            continue
        repeats, bare = token.endswith("..."), token.rstrip(".")
        if token == "|":
            break
        if skips or token.startswith("-"):
            skips = not skips and token in valued
        elif not bare.strip("[]. "):
            for last in found[-1:]:
                last.repeats = True
        elif (
            bare[0] in "[("
            and bare[-1] in "])"
            and not bare[1:].startswith("-")
            and token_end(bare, 0) == len(bare)
            and not re.search(r"\][\w.]*\[?\w", bare)
        ):
            inner = _operands(bare[1:-1], valued, required and bare[0] == "(", depth + 1)
            for each in inner:
                each.repeats |= repeats
            found += inner
        elif not re.match(r"[\[({]+-", bare) and not re.fullmatch(r"\{.*,.*\}", bare):
            names = re.findall(
                r"[A-Za-z][\w-]*(?: [a-z]+)*", re.sub(r"\[[^\]]*\]|\(s\)", "", bare) or bare
            )
            if names and not _NOT_AN_OPERAND.fullmatch(names[0]):
                name = re.sub(r"\W+", "_", names[0].lower())
                found.append(
                    ScannedOperand(name, required, repeats or "..." in bare or "(s)" in bare)
                )
    # `FILE [FILE ...]` is one operand.
    by_name: dict[str, ScannedOperand] = {}
    for operand in found:
        first = by_name.setdefault(operand.name, operand)
        first.repeats |= first is not operand
    return [*by_name.values()]
