"""Manual pages, read from their roff source, which is far quicker than having `man` format them."""

import gzip
import os
import re
from collections.abc import Iterator, Sequence

from apexe.scanner import options
from apexe.scanner.model import Page
from apexe.scanner.options import Dialect, Entry

_MAX_BYTES = 2**21
_CHARACTERS = {
    "aq": "'",
    "dq": '"',
    "lq": '"',
    "rq": '"',
    "cq": "'",
    "oq": "'",
    "em": "-",
    "en": "-",
    "hy": "-",
    "mi": "-",
    "ti": "~",
    "ba": "|",
    "bv": "|",
}
_ESCAPE = re.compile(
    r"\\(?:f(?:\[\w*\]|\(..|.)|s[-+]?\d|\*(?:\[[^\]]*\]|\(..|.)|[hXN]'[^']*'|\((..)|\[([^\]]*)\]|\".*|(.))"
)
_ARGUMENT = re.compile(r'"((?:[^"]|"")*)"?|((?:\\.|\S)+)')
_MDOC_MARKS = {
    "Ar",
    "Cm",
    "Li",
    "Pa",
    "No",
    "Em",
    "Sy",
    "Dq",
    "Ql",
    "Sq",
    "Xr",
    "Ev",
    "Va",
    "Ic",
    "Xo",
    "Xc",
    "It",
    "Nd",
    "Dl",
    "Pq",
    "Sm",
}


def manual_folders(binary: str) -> list[str]:
    prefixes = {
        os.path.dirname(os.path.dirname(each)) for each in (binary, os.path.realpath(binary))
    }
    beside = [
        f"{prefix.rstrip('/') or '/usr'}/{each}"
        for prefix in sorted(prefixes)
        for each in ("share/man", "man")
    ]
    # Not the system's for a program from elsewhere: they may be about another version.
    return [
        each for each in (*os.environ.get("MANPATH", "").split(":"), *beside) if os.path.isdir(each)
    ]


def read_manual(folders: Sequence[str], words: Sequence[str]) -> Page | None:
    name = "-".join(words)
    for folder in folders:
        for section in ("1", "8", "1ssl"):
            for suffix, opener in ((".gz", gzip.open), ("", open)):
                path = f"{folder}/man{section[0]}/{name}.{section}{suffix}"
                try:
                    with opener(path, "rb") as file:
                        return parse_manual(file.read(_MAX_BYTES).decode(errors="replace"), words)
                except (OSError, EOFError):
                    continue
    return None


def _plain(text: str) -> str:
    def replace(escape: re.Match[str]) -> str:
        if escape[3]:
            return {"e": "\\", "-": "-", " ": " ", "~": " ", ".": ".", "\\": "\\"}.get(
                escape[3], ""
            )
        return _CHARACTERS.get(escape[1] or escape[2], "")

    return _ESCAPE.sub(replace, text) if "\\" in text else text


def _mdoc(words: list[str], name: str) -> str:
    text, closers, glued = "", "", True
    for word, following in zip(words, [*words[1:], ""], strict=False):
        piece = {"Fl": "-", "Op": "[", "Oo": "[", "Oc": "]", "Nm": name, "Aq": "<"}.get(word, word)
        if word == "Ar" and not following:
            piece = "file"
        elif word in _MDOC_MARKS or word == "Ns":
            glued |= word == "Ns"
            continue
        closers = {"Op": "]", "Aq": ">"}.get(word, "") + closers
        text += piece if glued or piece in (",", ".", "]", ";", ":") else f" {piece}"
        glued = word in ("Fl", "Op", "Oo", "Aq")
    return text + closers


def _paragraphs(source: str, name: str) -> Iterator[tuple[str, str, str]]:
    """Each paragraph's section, its tag, and its text."""
    section, tag, lines, wants_tag, joins = "", "", list[str](), False, False
    for raw in [*source.replace("\\\n", "").split("\n"), ".SH"]:
        macro, text = "", raw
        if raw.startswith((".", "'")):
            macro, _, rest = raw[1:].strip().partition(" ")
            words = [quoted or bare for quoted, bare in _ARGUMENT.findall(rest)]
            if macro in (
                "SH",
                "Sh",
                "SS",
                "Ss",
                "TP",
                "TQ",
                "IP",
                "It",
                "HP",
                "PP",
                "P",
                "LP",
                "Pp",
                "El",
                "RE",
            ) or (macro == "sp" and not tag):
                yield section, tag, "\n".join(lines)
                section = _plain(" ".join(words)).upper() if macro in ("SH", "Sh") else section
                tag = _plain(
                    _mdoc(words, name)
                    if macro == "It"
                    else "".join(words[:1])
                    if macro == "IP"
                    else ""
                )
                lines, wants_tag, joins = [], macro in ("TP", "TQ", "HP"), "Xo" in words
                continue
            if macro == "RS" and not tag and lines and lines[0].startswith("-") and len(lines) < 4:
                tag, lines = " ".join(lines), []
            if macro in ("B", "I", "SM", "BI", "BR", "IB", "IR", "RB", "RI"):
                text = (" " if macro in ("B", "I", "SM") else "").join(words)
            elif macro in _MDOC_MARKS or macro in ("Fl", "Op", "Oo", "Oc", "Nm"):
                text, joins = (
                    ("- " if macro == "Nd" else "") + _mdoc([macro, *words], name),
                    joins and macro != "Xc",
                )
            else:
                continue
        text = _plain(text).strip()
        if text and (wants_tag or joins):
            tag, wants_tag = f"{tag} {text}".strip() if joins else tag + text, raw.endswith("\\c")
        elif text:
            lines.append(text)


def parse_manual(source: str, words: Sequence[str]) -> Page:
    page, listed = Page(style="man"), []
    for section, tag, text in _paragraphs(source, words[0]):
        if section == "NAME" and not page.description:
            page.description = " ".join(text.split()).partition(" - ")[2]
        elif "EXAMPLE" in section:
            shown = (line.lstrip("$% ") for line in text.split("\n"))
            page.examples += [line for line in shown if line.startswith(f"{' '.join(words)} ")]
        elif tag.startswith("-") and not re.search(
            "ENVIRONMENT|COMPATIB|STANDARDS|HISTORY|BUGS|EXIT|FILES", section
        ):
            listed.append(Entry(" ".join(tag.split()), 0, text.split()))
    page.flags = options.flags_of(listed, Dialect(tags=True, short_optional=False))
    del page.examples[5:]
    return page
