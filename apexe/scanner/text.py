"""What a program wrote, as text that can do nothing but be read."""

import re

from apexe.core.call import Result

MAX_FILE = 2**21
MAX_TEXT = 8000
MAX_LINE = 2000
MAX_SUMMARY = 500
_SEQUENCES = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\x07\x1b]*(?:\x07|\x1b\\))")


def text_of(result: Result) -> str:
    return f"{result.stdout}\n{result.stderr}" if result.stdout.strip() else result.stderr


def without_controls(text: str) -> str:
    """No colours, no overstriking, and nothing that hides text or turns it around."""
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    text = re.sub(r".\x08", "", _SEQUENCES.sub("", text))
    odd = (char for char in set(text).difference("\n\t") if not char.isprintable())
    return text.translate({ord(char): " " if char.isspace() and char > " " else "" for char in odd})


def lines_of(text: str) -> list[str]:
    """A tab always leaves a gap."""
    lines = re.sub(r"\t(?<=\S\t)", "  \t", without_controls(text)).split("\n")
    return [line[:MAX_LINE].expandtabs()[:MAX_LINE].rstrip() for line in lines]
