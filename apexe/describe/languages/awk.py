"""awk: a program can redirect, read with `getline`, and run commands."""

import re
from collections.abc import Iterator

from apexe.core.effects import UNKNOWN, Word
from apexe.describe.run import Run
from apexe.describe.words import alternatives, joined, stand_in

_TOKEN = re.compile(
    r'"(?:[^"\\\n]|\\.)*+"|#[^\n]*|\\\n|[\w.]+|\|\||>>|[<>]=|\+\+|--|[^ \t\r]', re.S
)
_REGEX = re.compile(r"/(?:\[\^?\]?(?:\[:\w+:\]|[^\]\n])*+\]|[^/\\\n]|\\.)*+/")
_BEFORE_A_VALUE = ("print", "printf", "return", "else", "do", "case", "in", "exit")
_UNSEEN = {"system", "|", "@", "ARGV", "SYMTAB", "extension", '"', "?unsure"}
_ENDS = (";", "\n", "}", ")", "")


def describe(run: Run) -> None:
    program = joined(run.values("source") or run.values("program"), "\n")
    for text in alternatives(program) or [stand_in(program)]:
        if text is None:
            run.unseen()
        else:
            _read(run, [*_tokens(text), "", ""])


def _tokens(text: str) -> Iterator[str]:
    at, previous = 0, ""
    while found := _TOKEN.search(text, at):
        token, at = found[0], found.end()
        if token == "/" and (regex := _REGEX.match(text, found.start())):
            ends_value = previous[-1:].isalnum() or previous[-1:] in (")", "]", '"', "_", ".")
            if previous in _BEFORE_A_VALUE or not (ends_value or previous in ("++", "--")):
                token, at = "regex", regex.end()
            elif previous in (")", "++", "--", "length", "getline"):
                # Here awks differ on whether it divides, and so on what its inside starts or ends.
                inside = regex[0][1:-1]
                differs = re.search("[#/]" if previous == ")" else r"[#/()\[\];{}]", inside)
                token = "?unsure" if differs or inside.count('"') % 2 else token
        continued = token == "\\\n" or (token == "\n" and previous in (",", "&", "||", "?", ":"))
        if token[0] != "#" and not continued:
            yield token
            previous = token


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
