"""Whatever a program prints becomes a binding that loads, and stays text."""

import json
import random

import pytest
import yaml

from apexe.catalog import Catalog
from apexe.catalog.overlays import overlay_entries
from apexe.core.errors import Source
from apexe.documents import Document
from apexe.scanner.bindings import bindings
from apexe.scanner.completions import parse_completions
from apexe.scanner.manual import parse_manual
from apexe.scanner.model import ScannedCommand, ScannedProgram
from apexe.scanner.skills import skill
from apexe.scanner.starter import starter_overlay
from apexe.scanner.styles import parser_for
from apexe.scanner.yaml_text import as_yaml
from tests.scanner.test_styles import STYLES

PIECES = (
    *"[]<>{}()|,.=-:#'\"`@$ \n\t│╭\\\0\x08\x7f\x85\x9b\u202e\u2028\ufeff\ufffd\U000e0041",
    *("...", "  ", "", "\r\n", "\x1b[1m", "\x1b]0;title\x07", "\x1b", " " * 300, "\n  -", "--"),
    *("!`date`", "\n```!\n", "\n---\n", "[no-]", "[default: nULL]", "{1e3,0o7}", "x" * 3000),
    *("\n.TP\n", "\n.RS\n", "\n.It Fl ", " Xo\n", "\\f", "\\(", "\\c\n", "\\\n", " -l ", " -s "),
)
MANUAL = ".SH NAME\nt \\- do\n.SH OPTIONS\n.TP\n\\fB\\-o\\fR=FILE\nWhere.\n.It Fl v Ar n\nMore.\n.SH EXAMPLES\nt -o a"
COMPLETIONS = "{-o,--out=}'[where]:file:'\ncommands=(\n 'add:Add'\n)\ncomplete -c t -s q -d 'quiet'"


def damaged(text, chance):
    for _ in range(chance.randint(1, 8)):
        at = chance.randrange(len(text) + 1)
        piece = chance.choice(PIECES) * chance.choice((1, 1, 1, 2, 40))
        text = text[:at] + piece + text[at + chance.choice((0, 0, 1, 3, 40)) :]
    return text


def from_help(text):
    return parser_for(text).parse(text, ["t"])


def from_manual(text):
    return parse_manual(text, ["t"])


def program_of(page):
    return ScannedProgram("/bin/t", "unknown", "1.0", ScannedCommand(("t",), page))


def check(page):
    (binding,) = bindings([program_of(page)], Catalog())
    assert not binding.fault
    assert Document.parse(Source("t", binding.text)).data["bindings"] == [binding.fields]
    assert json.dumps(binding.fields, ensure_ascii=False).isprintable()
    text = skill(binding.fields)
    assert not any(each in text for each in ("!`", "```", "@", "$", "<"))
    assert yaml.safe_load(text.split("\n---\n")[0])["description"] == binding.fields["description"]


@pytest.mark.parametrize(
    ("parse", "texts", "rounds"),
    [
        (from_help, [style[0] for style in STYLES.values()], 200),
        (from_manual, [MANUAL], 80),
        (parse_completions, [COMPLETIONS], 40),
    ],
)
def test_damaged_texts(parse, texts, rounds):
    chance = random.Random(0)
    for _ in range(rounds):
        check(parse(damaged(chance.choice(texts), chance)))


# Each would exhaust the stack, or take minutes, if a pattern went back over what it had read.
RUNS = {
    "blank lines": (from_help, "\n" * 30_000),
    "dashes in a box": (from_help, f"╭─ Options ─\n│ {'-a' * 60},,x │"),
    "placeholders in a list": (from_help, f"Commands:\n  a{' [A]' * 60} ~"),
    "nesting": (from_help, f"usage: t {'[' * 990}a{']' * 990}"),
    "spellings": (from_help, f"  {'-a, ' * 500}\n" * 20),
    "choices": (from_manual, f".TP\n-x X\n{'(choices: ' * 20_000}"),
    "escapes": (from_manual, ".TP\n-x X\n" + "\\[" * 20_000),
    "one flag again": (parse_completions, "'-a[x]'" * 5_000),
}


@pytest.mark.parametrize("run", RUNS)
def test_long_runs(run):
    parse, text = RUNS[run]
    check(parse(text))


def test_text_that_looks_like_something_else_is_read_back_as_text():
    data = [
        "nULL",
        "tRue",
        "no",
        "1e3",
        "0o7",
        "-1",
        "-.inf",
        "2001-01-01",
        "",
        "~",
        "a: b",
        1,
        True,
    ]
    assert yaml.safe_load(as_yaml(data)) == Document.parse(Source("t", as_yaml(data))).data == data


def test_a_starter_overlay_loads_whatever_the_arguments_are_called(home):
    page = from_help("Usage: t VERSION\n  -help  show it\n  -version  show that")
    (home / "t.yaml").write_text(starter_overlay(program_of(page)).replace("draft: true\n", ""))
    assert "-help" in overlay_entries([str(home / "t.yaml")], lambda name: None)["t"].by_spelling


def test_bytes_that_are_no_text(program, apexe, binding):
    program(before=r"exec printf 'Usage: vault\r\n\377\233\033[2JKeep\r\n\r\n  -a  all\r\n'")
    assert "\x1b" not in apexe("scan", "vault", "--verify", check=True).stdout
    assert binding("cli.vault")["description"] == "\ufffd\ufffdKeep"


def test_a_name_that_is_no_text_costs_only_itself(program, apexe):
    program("a\x1bb")
    program()
    done = apexe("scan", "a\x1bb", "vault")
    assert done.returncode == 1 and "cli.vault" in done.stdout and "\x1b" not in done.stderr
