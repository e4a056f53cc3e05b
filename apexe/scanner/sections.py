"""Building blocks for the rest of a help text: its summary, subcommands, arguments and examples."""

import re
from collections.abc import Iterator, Sequence

from apexe.scanner.text import MAX_SUMMARY

_COMMANDS = re.compile(r"\b(?:sub)?commands?\b|defined functions|applets", re.I)
_NOT_COMMANDS = re.compile(
    r"alias|external|internal|interfaces|example|usage|options|flags|command[- ]line|digest|cipher",
    re.I,
)
_NAME = r"[a-z][a-z0-9_:-]{0,40}(?<!:)"
_ROW = re.compile(
    rf"({_NAME})\*?(?:(?:, ?|\|)[\w-]+)*(?: \([\w, ]+\))?"
    r"(?: [A-Z][^\sa-z]*| [\[<]\S*)*:?(?:(?:\s\s+(?:- )?| - )(\S.*))?"
)


def blocks(lines: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each heading, with the lines up to the next."""
    heading, body, level = "", list[str](), 0
    for line in lines:
        indent = len(line) - len(line.lstrip())
        titled = line.endswith(":") and indent <= max(level, 2) and len(line.split()) < 12
        if line and (titled or (indent == 0 and not re.match(rf"{_NAME}\s\s+\S|{_NAME}$", line))):
            yield heading, body
            heading, body, level = line.strip(), [], indent
        elif line:
            body.append(line)
    yield heading, body


def summary(lines: Sequence[str], name: str) -> str:
    """The first paragraph of prose."""
    paragraph: list[str] = []
    for line in map(str.strip, lines):
        banner = re.search(r"\d+\.\d+|<\S+@\S+>|option --|^DESCRIPTION", line) and not paragraph
        if (
            line.startswith(("-", "["))
            or line.endswith(":")
            or (line.isupper() and not banner)
            or "  " in line.replace(".  ", "")
        ):
            break
        if line and not banner:
            paragraph.append(line)
        elif paragraph:
            break
    return " ".join(paragraph).removeprefix(f"{name}: ").removeprefix(f"{name} - ")[:MAX_SUMMARY]


def subcommands(lines: Sequence[str], words: Sequence[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    listing = False
    for heading, body in blocks(lines):
        names_commands = bool(_COMMANDS.search(heading)) and not _NOT_COMMANDS.search(heading)
        # A list may be broken up by headings of its own, such as "work on the current change".
        listing = names_commands or (
            listing
            and not heading.endswith(":")
            and not heading.isupper()
            and not _COMMANDS.search(heading)
            and not _NOT_COMMANDS.search(heading)
        )
        braced = next(
            (
                n
                for n, line in enumerate(body)
                if re.fullmatch(r"\s+(\{[\w,-]+\}|<?(?i:(sub)?command)>?)(\s\s.*)?", line)
            ),
            None,
        )
        if braced is not None and "arguments" in heading.lower():
            depth = len(body[braced]) - len(body[braced].lstrip())
            body = [
                line
                for line in body[braced + 1 :]
                if line.startswith(" " * (depth + 2)) and not line.startswith(" " * (depth + 4))
            ]
        elif not listing:
            continue
        found |= _listed([line for line in body if "{" not in line[:4]], words)
    return {name: text for name, text in found.items() if name != "help"}


def _listed(body: list[str], words: Sequence[str]) -> dict[str, str]:
    own = f"{' '.join(words)} "
    rows = [line.replace(own, "", 1) if line.lstrip().startswith(own) else line for line in body]
    listed = rf"\s*(?:[^\s,]+,\s*){{3,}}|\s*{_NAME}(?:\s\s+{_NAME}){{2,}}$"
    if rows and re.match(listed, rows[0]):
        return dict.fromkeys(
            (each for each in re.split(r"[\s,]+", " ".join(rows)) if re.fullmatch(_NAME, each)), ""
        )
    parsed = [(len(row) - len(row.lstrip()), _ROW.fullmatch(row.strip())) for row in rows]
    level = min((indent for indent, row in parsed if row), default=0)
    return {row[1]: row[2] or "" for indent, row in parsed if row and indent == level}


def argument_descriptions(lines: Sequence[str]) -> dict[str, str]:
    rows = (
        re.match(r"\s+[\[<]?([A-Za-z][\w-]*)[\]>.]*\s\s+(\S.*)", line)
        for heading, body in blocks(lines)
        if re.search(r"(?i)\barg(ument)?s\b|positional", heading)
        for line in body
    )
    return {row[1].lower().replace("-", "_"): row[2] for row in rows if row}


def examples(lines: Sequence[str], name: str) -> list[str]:
    shown = (
        line.strip().removeprefix("$ ")
        for heading, body in blocks(lines)
        if "example" in heading.lower()
        for line in body
    )
    return [line for line in shown if line.startswith(f"{name} ")][:5]
