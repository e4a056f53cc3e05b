"""Ways to damage a text, and the whole way from a text to what a scan writes."""

from apexe.catalog import Catalog
from apexe.scanner.bindings import bindings
from apexe.scanner.model import ScannedCommand, ScannedProgram

PIECES = (
    *"[]<>{}()|,.=-:#'\"`@$ \n\t│╭\\\0\x08\x7f\x85\x9b\u202e\u2028\ufeff\ufffd\U000e0041",
    *("...", "  ", "", "\r\n", "\x1b[1m", "\x1b]0;title\x07", "\x1b", " " * 300, "\n  -", "--"),
    *("!`date`", "\n```!\n", "\n---\n", "[no-]", "[default: nULL]", "{1e3,0o7}", "x" * 3000),
    *("\n.TP\n", "\n.RS\n", "\n.It Fl ", " Xo\n", "\\f", "\\(", "\\c\n", "\\\n", " -l ", " -s "),
)


def damaged(text, chance):
    for _ in range(chance.randint(1, 8)):
        at = chance.randrange(len(text) + 1)
        piece = chance.choice(PIECES) * chance.choice((1, 1, 1, 2, 40))
        text = text[:at] + piece + text[at + chance.choice((0, 0, 1, 3, 40)) :]
    return text


def binding_of(page):
    program = ScannedProgram("/bin/t", "unknown", "1.0", ScannedCommand(("t",), page))
    return bindings([program], Catalog())[0]
