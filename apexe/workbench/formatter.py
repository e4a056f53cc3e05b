"""Lays out `.apx` text. It keeps comments and the author's line breaks, and moves only spaces."""

import re

from apexe.core.errors import Source
from apexe.policy.apx import STARTS, read_apx

TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*|[\w.-]+|[+=!<>]=|\S""")


def formatted(source: Source) -> str:
    """Raises LoadError if it does not parse."""
    read_apx(source)
    lines: list[str] = []
    # For each bracket that is open: the indentation of its line, and whether it is a block.
    brackets: list[tuple[int, bool]] = []
    statement = ""
    for raw in source.lines:
        tokens = TOKEN.findall(raw)
        if not tokens:
            lines += [""] * bool(lines and lines[-1])
            continue
        if not brackets and tokens[0] in STARTS:
            statement = tokens[0]
        indent = brackets[-1][0] + (tokens[0] not in ")]}") if brackets else 0
        indent += not brackets and tokens[0] not in STARTS and tokens[0][0] != "#"
        text, previous, tight = "", "", True
        for token in tokens:
            closes_block = token == "}" and brackets[-1][1]
            call = (
                token == "("
                and statement == "chain"
                and len(brackets) == 1
                and previous not in ("when", "not", "and", "or", "(")
            )
            glued = tight or call or (token in ",:;)]}" and not closes_block)
            space = "  " if token[0] == "#" and text else "" if glued else " "
            text += space + token.rstrip()
            block = (
                token == "{"
                and not brackets
                and statement in ("chain", "map", "test")
                and previous != "given"
            )
            if token in "([{":
                brackets.append((indent, block))
            elif token in ")]}":
                brackets.pop()
            previous, tight = token, token in "([{" and not block
        lines.append("  " * indent + text)
    return "\n".join(lines).strip("\n") + "\n"
