"""sed: a script can read files, write files and run commands."""

import re

from apexe.core.effects import UNKNOWN
from apexe.describe.run import Run
from apexe.describe.words import alternatives, joined, stand_in

_BETWEEN = re.compile(r"[\s;{}!,0-9$~+]*")
# Seds differ on whether a brace or a blank ends a label, so no command may follow before a `;`.
_LABEL = re.compile(r"[ \t]*+[^;\s}]*+[ \t}]*+(?=[;\n]|\Z|#[^;\n]*+(?!;))")
_TEXT = re.compile(r"(?:[^\\\n]|\\.)*+", re.S)
_LINE = re.compile(r"[^\n]*")
_FLAGS = re.compile(r"[gpiImM0-9 \t]*")
_BRACKET = re.compile(r"\[\^?\]?(?:\[([:.=])[^\n]{0,32}?\1\]|(?!\[[:.=])[^\]\n])*+\]")


def describe(run: Run) -> None:
    # BSD's `-i ''` takes the next word as its suffix.
    if run.has("in_place") and run.parsed.operands[:1] == [""]:
        del run.parsed.operands[0]
        run.read_as(run.parsed)
    if any("/" in str(suffix) or suffix != stand_in(suffix) for suffix in run.values("in_place")):
        run.touch("write", UNKNOWN)
    script = joined(run.values("expression") or run.values("script"), "\n")
    for text in alternatives(script) or [stand_in(script)]:
        if text is None or not _read(run, text):
            run.unseen()


def _read(run: Run, script: str) -> bool:
    """Whether the whole script was understood."""
    at = 0
    while (at := _skip(_BETWEEN, script, at)) < len(script):
        command, at = script[at], at + 1
        if command in "/\\":
            delimiter, at = ("/", at) if command == "/" else (script[at : at + 1], at + 1)
            at = _past(script, at, delimiter, brackets=True)
            while 0 <= at < len(script) and script[at] in "IM":
                at += 1
        elif command in "sy":
            delimiter = script[at : at + 1]
            at = _past(script, at + 1, delimiter, brackets=command == "s")
            at = at if at < 0 else _past(script, at, delimiter, brackets=False)
            # What is left of the flags, `w` or `e`, reads like the command of that name.
            at = at if at < 0 else _skip(_FLAGS, script, at)
        elif command in "rRwW":
            end = _skip(_LINE, script, at)
            run.touch("read" if command in "rR" else "write", script[at:end].lstrip(" \t"))
            at = end
        elif command in "aic":
            at = _skip(_TEXT, script, at)
        elif command == "#":
            at = _skip(_LINE, script, at)
        elif command in ":btTv":
            at = label.end() if (label := _LABEL.match(script, at)) else -1
        elif command not in "=dDFgGhHlnNpPqQxz":
            return False
        if at < 0:
            return False
    return True


def _skip(pattern: re.Pattern[str], script: str, at: int) -> int:
    found = pattern.match(script, at)
    return found.end() if found else at


def _past(script: str, at: int, delimiter: str, brackets: bool) -> int:
    """The position after the next delimiter, or -1."""
    while at < len(script):
        if script[at] == delimiter:
            return at + 1
        if script[at] == "[" and brackets:
            if not (found := _BRACKET.match(script, at)):
                return -1
            at = found.end()
        else:
            at += 2 if script[at] == "\\" else 1
    return -1
