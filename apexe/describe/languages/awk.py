"""awk: a program can redirect, read with `getline`, and run commands."""

import re
from collections.abc import Iterator

from apexe.core.effects import UNKNOWN, Word
from apexe.describe.run import Run
from apexe.describe.words import alternatives, joined, stand_in

_TOKEN = re.compile(
    r'"(?:[^"\\\n]|\\.)*+"|#[^\n]*|\\\n|[\w.]+|\|\||>>|[<>]=|\+\+|--|[^ \t\r]', re.S
)
_REGEX = re.compile(r"/(?:\[\^?\]?(?:\[:\w+:\]|[^\]\n])*+\]|[^/\\\n\[]|\\.)*+/")
_BEFORE_A_VALUE = ("print", "printf", "return", "else", "do", "case", "in", "exit")
# After these, awks differ on whether a slash divides.
_AMBIGUOUS = (")", "++", "--", "length", "getline")
_MAX_MISSES = 50
"""Each slash that turns out to start no expression costs a look at the rest of its line."""
_UNSURE = "?unsure"
_UNSEEN = {"system", "|", "@", "ARGV", "SYMTAB", "extension", _UNSURE}
_ENDS = (";", "\n", "}", ")", "")


def describe(run: Run) -> None:
    program = joined(run.values("source") or run.values("program"), "\n")
    for text in alternatives(program) or [stand_in(program)]:
        if text is None:
            run.unseen()
        else:
            _read(run, [*_tokens(text), "", ""])


def _tokens(text: str) -> Iterator[str]:
    at, previous, misses = 0, "", 0
    while found := _TOKEN.search(text, at):
        token, at = found[0], found.end()
        if token == "/" and (previous in _AMBIGUOUS or not _ends_value(previous)):
            regex = _REGEX.match(text, found.start())
            misses += not regex
            if previous not in _AMBIGUOUS:
                token, at = ("regex", regex.end()) if regex else (_UNSURE, at)
            elif misses > _MAX_MISSES or (regex and _reads_differently(regex[0][1:-1], previous)):
                token = _UNSURE
        if token in (_UNSURE, '"'):
            yield _UNSURE
            return
        continued = token == "\\\n" or (token == "\n" and previous in (",", "&", "||", "?", ":"))
        if token[0] != "#" and not continued:
            yield token
            previous = token


def _ends_value(token: str) -> bool:
    last = token[-1:]
    return token not in _BEFORE_A_VALUE and (last.isalnum() or last in ("]", '"', "_", "."))


def _reads_differently(inside: str, previous: str) -> bool:
    """Whether it matters that the slashes around this text divide, or enclose an expression."""
    marks = "[#/]" if previous == ")" else r"[#/()\[\];{}]"
    return bool(re.search(marks, inside) or inside.count('"') % 2)


def _read(run: Run, tokens: list[str]) -> None:
    if not _UNSEEN.isdisjoint(tokens):
        run.unseen()
    depth, printing, reading = 0, None, False
    for index, token in enumerate(tokens):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token in ("print", "printf"):
            printing = depth
        elif token == "ENVIRON":
            named = re.fullmatch(r'\["(\w+)"\]', "".join(tokens[index + 1 : index + 4]))
            run.reveal([named[1] if named else UNKNOWN])
        elif token == "getline":
            reading = True
        elif token in (";", "\n", "{", "}"):
            printing, reading = None, False
        elif token in (">", ">>") and printing == depth:
            run.touch("write", _file(run, tokens, index + 1))
        elif token == "<" and reading:
            run.touch("read", _file(run, tokens, index + 1))


def _file(run: Run, tokens: list[str], index: int) -> Word:
    token = tokens[index]
    if not (token.startswith('"') and "\\" not in token and tokens[index + 1] in _ENDS):
        return UNKNOWN
    if token.startswith('"/inet'):
        run.contact(UNKNOWN)
    return token[1:-1]
