"""Manual pages, read from their roff source, which is far quicker than having `man` format them."""

import gzip
import os
import re
import zlib
from collections.abc import Sequence

from apexe.scanner import options, roff
from apexe.scanner.model import Page
from apexe.scanner.options import Dialect, Entry
from apexe.scanner.text import MAX_FILE, MAX_LINE, MAX_SUMMARY, without_controls

_NO_FLAGS = re.compile("ENVIRONMENT|COMPATIB|STANDARDS|HISTORY|BUGS|EXIT|FILES")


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
                        return parse_manual(file.read(MAX_FILE).decode(errors="replace"), words)
                except (OSError, EOFError, zlib.error):
                    continue
    return None


def parse_manual(source: str, words: Sequence[str]) -> Page:
    page, listed, previous = Page(style="man"), [], ""
    for paragraph in roff.paragraphs(without_controls(source), words[0]):
        if paragraph.section == "NAME" and not page.description:
            text = " ".join(paragraph.lines(paragraph.body.partition("\n.sp\n")[0]))
            page.description = " ".join(text.split()).partition(" - ")[2][:MAX_SUMMARY]
        elif "EXAMPLE" in paragraph.section:
            shown = (line.lstrip("$% ") for line in paragraph.lines(paragraph.body))
            page.examples += [line for line in shown if line.startswith(f"{' '.join(words)} ")]
        elif not _NO_FLAGS.search(paragraph.section):
            tag, lines = paragraph.tagged()
            # After `+n` for more than a number comes `-n` for less.
            if tag.startswith("-") and (previous.lower(), tag.lower()) != ("+n", "-n"):
                listed.append(Entry(" ".join(tag.split())[:MAX_LINE], 0, lines))
            previous = tag
    page.flags = options.flags_of(listed, Dialect(tags=True, short_optional=False))
    page.examples = [each[:MAX_LINE] for each in page.examples[:5]]
    return page
