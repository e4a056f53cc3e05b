"""The paragraphs of a manual's source, in the macros of man(7) and mdoc(7), as plain text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# Replacing these first spares nearly every paragraph the search for the rest.
_USUAL = {"\\-": "-"} | dict.fromkeys((r"\&", r"\fB", r"\fI", r"\fR", r"\fP"), "")
_CHARACTERS = {"e": "\\", " ": " ", "~": " ", ".": ".", "ti": "~", "ba": "|", "bv": "|"}
_CHARACTERS |= dict.fromkeys(("aq", "cq", "oq"), "'") | dict.fromkeys(("dq", "lq", "rq"), '"')
_CHARACTERS |= dict.fromkeys(("em", "en", "hy", "mi"), "-")
_ESCAPE = re.compile(
    r"\\(?:[f*](?:\[[^\]\n]{0,40}\]|\(..|.)|s[-+]?\d|[hXN]'[^'\n]{0,200}'|\".*"
    r"|\((..)|\[([^\]\n]{0,40})\]|(.))"
)
_ARGUMENT = re.compile(r'"((?:[^"]|"")*)"?|((?:\\.|\S)+)')

_FONTS = dict.fromkeys(("B", "I", "SM"), " ") | dict.fromkeys(
    ("BI", "BR", "IB", "IR", "RB", "RI"), ""
)
"""Each macro with what it puts between its arguments."""
_MARKS = re.compile("Ar|Cm|Li|Pa|No|Em|Sy|Dq|Ql|Sq|Xr|Ev|Va|Ic|Xo|Xc|It|Nd|Dl|Pq|Sm")
_SHOWN = "|".join((*_FONTS, _MARKS.pattern, "Fl|Op|Oo|Oc|Nm"))
_SIGNS = ("-", "+")
_REQUEST = r"\n[.'][ \t]*+"
_BREAK = re.compile(rf"{_REQUEST}(S[HhSs]|T[PQ]|IP|It|HP|PP?|LP|Pp|El|RE)(?!\S)(.*)")
_SPACE_OR_INDENT = re.compile(rf"{_REQUEST}(sp|RS)(?!\S).*")
_SHOWN_LINE = re.compile(rf"{_REQUEST}(\S+)(.*)")
_SILENT_LINE = re.compile(rf"{_REQUEST}(?!(?:{_SHOWN})(?!\S)).*")


@dataclass
class Paragraph:
    """It becomes text only on demand, since most of a manual is about no flag."""

    section: str
    macro: str
    arguments: str
    body: str
    program: str

    def lines(self, source: str) -> list[str]:
        text = _SHOWN_LINE.sub(self._shown, _SILENT_LINE.sub("", source))
        return [*filter(None, map(str.strip, _plain(text.replace("\\c\n", "")).split("\n")))]

    def tagged(self) -> tuple[str, list[str]]:
        """Its tag and the lines under that, if the tag starts with a sign."""
        tag, body = "", self.body
        if self.macro in ("TP", "TQ", "HP"):
            tag, *lines = self.lines(body) or [""]
            return (tag, lines) if tag.startswith(_SIGNS) else ("", [])
        if self.macro == "IP":
            tag = _plain("".join(_words(self.arguments)[:1]))
        elif self.macro == "It":
            tag = _plain(_mdoc(words := _words(self.arguments), self.program))
            if "Xo" in words:
                more, _, body = body.partition("\n.Xc")
                tag = " ".join([tag, *self.lines(more)]).strip()
        if not tag and "RS" in body:
            tag, body = self._above_an_indent()
        return (tag, self.lines(body)) if tag.startswith(_SIGNS) else ("", [])

    def _above_an_indent(self) -> tuple[str, str]:
        """DocBook and Asciidoctor write a tag as a few lines with an indented block below."""
        start = 0
        for mark in _SPACE_OR_INDENT.finditer(self.body):
            above = self.lines(self.body[start : mark.start()]) if mark[1] == "RS" else []
            start = mark.end()
            if 0 < len(above) < 4 and above[0].startswith("-"):
                return " ".join(above), self.body[start:]
        return "", ""

    def _shown(self, line: re.Match[str]) -> str:
        macro, words = line[1], _words(line[2])
        if macro in _FONTS:
            return "\n" + _FONTS[macro].join(words)
        return ("\n- " if macro == "Nd" else "\n") + _mdoc([macro, *words], self.program)


def paragraphs(source: str, program: str) -> Iterator[Paragraph]:
    source = source.replace("\\\\", "\\e").replace("\\\n", "")
    parts, section = _BREAK.split(f"\n.PP\n{source}"), ""
    for macro, arguments, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        if macro in ("SH", "Sh"):
            section = _plain(" ".join(_words(arguments)))[:100].upper()
        yield Paragraph(section, macro, arguments, body, program)


def _words(arguments: str) -> list[str]:
    return [quoted or bare for quoted, bare in _ARGUMENT.findall(arguments)]


def _plain(text: str) -> str:
    for escape, character in _USUAL.items():
        text = text.replace(escape, character)
    return _ESCAPE.sub(lambda found: _CHARACTERS.get(found[1] or found[2] or found[3], ""), text)


def _mdoc(words: list[str], program: str) -> str:
    pieces, closers, glued = list[str](), list[str](), True
    shown = {"Fl": "-", "Op": "[", "Oo": "[", "Oc": "]", "Nm": program, "Aq": "<"}
    for word, following in zip(words, [*words[1:], ""], strict=False):
        piece = shown.get(word, word)
        if word == "Ar" and not following:
            piece = "file"
        elif word == "Ns" or _MARKS.fullmatch(word):
            glued |= word == "Ns"
            continue
        closers.append({"Op": "]", "Aq": ">"}.get(word, ""))
        pieces.append(piece if glued or piece in (",", ".", "]", ";", ":") else f" {piece}")
        glued = word in ("Fl", "Op", "Oo", "Aq")
    return "".join([*pieces, *reversed(closers)])
