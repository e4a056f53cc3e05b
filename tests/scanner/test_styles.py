"""One invented program for each style. `=` marks a required value, and `?` an optional one."""

import pytest

from apexe.scanner.completions import read_completions
from apexe.scanner.manual import parse_manual
from apexe.scanner.styles import parser_for

STYLES = {
    "gnu": (
        """Usage: t [OPTION]... SOURCE... DEST
  -a, --all                  every entry; see also
                               --color below
  -F, --classify[=WHEN]      mark entries
  -c, -C NUM, --context[=NUM]  lines around
  -p, --style=slash          a fixed style
  -o, --output=FILE          where to
      --help     display this help and exit""",
        "-a --all -F --classify? -c -C= --context? -p --style= -o= --output= --help",
        "source... dest",
        "",
    ),
    "bsd": (
        "t: unknown option -- -\nusage: t [-46q] [-c cipher] [-t a | b]\n          [-P port] source ... target",
        "-4 -6 -q -c= -t= -P=",
        "source... target",
        "",
    ),
    "argparse": (
        """usage: t [-h] [-n N] [--list [WHAT ...]] {add,drop} ...

positional arguments:
  {add,drop}
    add       add one
    drop      drop one

options:
  -h, --help   show this help message and exit
  -n N, --count N
               how many
  --list [WHAT ...]  list things
  --mode {a,b}  the mode""",
        "-h --help -n= --count= --list? --mode=",
        "",
        "add drop",
    ),
    "click": (
        """Usage: t [OPTIONS] [PATHS]...

Options:
  --shout / --no-shout  Be loud.
  -m, --mode [a|b]      The mode.
  --help                Show this message and exit.""",
        "--shout --no-shout -m= --mode= --help",
        "[paths...]",
        "",
    ),
    "typer": (
        """ Usage: t [OPTIONS] NAME
╭─ Options ───────────────────────────╮
│ *  --to    -t      TEXT  Whom to.   │
│    --loud  --no-loud     Be loud.   │
╰─────────────────────────────────────╯
╭─ Commands ──────────────────────────╮
│ send   Send it.                     │
╰─────────────────────────────────────╯""",
        "--to= -t= --loud --no-loud",
        "name",
        "send",
    ),
    "cobra": (
        """Usage:
  t [command]

Available Commands:
  get         Get one
  help        Help about any command

Flags:
  -o, --output string         the format
      --dry string[="all"]    do nothing
  -v, --verbose               say more""",
        "-o= --output= --dry? -v --verbose",
        "",
        "get",
    ),
    "clap": (
        """Usage: t [OPTIONS] <INPUT>...

Commands:
  build, b    Build it

Options:
  -j, --jobs <N>
          How many; overrides
          --serial when both are given

      --color [<WHEN>]
          Colour
  -v, --verbose...
          Print help""",
        "-j= --jobs= --color? -v --verbose",
        "input...",
        "build",
    ),
    "commander": (
        """Usage: t [options] [command]

Options:
  -p, --port <n>  the port
  --tag [name]    a tag

Commands:
  serve|s [options] <dir>  serve it
  help [command]           display help for command""",
        "-p= --port= --tag?",
        "",
        "serve",
    ),
    "yargs": (
        """t [options] <file>

Commands:
  t watch <file>  watch it

Options:
  -n, --name   The name                 [string]
      --raw    No colour               [boolean]
      --sep    The separator
                                  [default: ","]""",
        "-n= --name= --raw --sep=",
        "file",
        "watch",
    ),
    "busybox": (
        "BusyBox v1.0 multi-call binary.\n\nUsage: t [-rs] [-k N[,M]] [FILE]...\n\n\t-k N[,M] Sort by field\n\t-r\tReverse",
        "-k= -r -s",
        "[file...]",
        "",
    ),
}


def spelled(page):
    marks = {"none": "", "required": "=", "optional": "?"}
    return sorted(each + marks[flag.takes] for flag in page.flags for each in flag.spellings)


@pytest.mark.parametrize("style", STYLES)
def test_style(style):
    text, flags, operands, subcommands = STYLES[style]
    page = parser_for(text).parse(text.replace("\n", "\r\n"), ["t"])
    assert page.style == style
    assert spelled(page) == sorted(flags.split())
    shown = [(each.name + "..." * each.repeats, each.required) for each in page.operands]
    assert " ".join(name if required else f"[{name}]" for name, required in shown) == operands
    assert " ".join(page.subcommands) == subcommands


def test_manuals():
    man = '.SH NAME\nt \\- do things\n.SH OPTIONS\n.TP\n\\fB\\-o\\fR, \\fB\\-\\-out\\fR=\\fIFILE\\fR\nWhere.\n.IP "\\-q"\nQuiet.\n.SH EXAMPLES\n$ t -q'
    page = parse_manual(man, ["t"])
    assert (page.description, spelled(page), page.examples) == (
        "do things",
        ["--out=", "-o=", "-q"],
        ["t -q"],
    )
    mdoc = ".Sh DESCRIPTION\n.It Fl f Ar file , Fl Fl file Ar file\nThe file.\n.It Fl v\nMore."
    assert spelled(parse_manual(mdoc, ["t"])) == ["--file=", "-f=", "-v"]


def test_completions(home):
    for place, script in (
        (
            "zsh/site-functions/_t",
            "'(-o --out)'{-o,--out=}'[where]:file:'\ncommands=(\n 'add:Add one'\n)",
        ),
        (
            "fish/vendor_completions.d/t.fish",
            "complete -c t -s q -d 'be -r quiet'\ncomplete -c t -n __fish_use_subcommand -a drop",
        ),
    ):
        (home / "share" / place).parent.mkdir(parents=True)
        (home / "share" / place).write_text(script)
    page = read_completions(f"{home}/bin/t", "t")
    assert (spelled(page), [*page.subcommands]) == (["--out=", "-o=", "-q"], ["add", "drop"])


def test_patterns_and_placeholders_are_no_flags():
    tags = ("-Olevel", "+n", "-n", "-newerXY FILE", "-newer FILE")
    man = "".join(f'.IP "{tag}"\nSomething.\n' for tag in tags)
    assert spelled(parse_manual(man, ["t"])) == ["-O?", "-newer="]
    usage = "Usage: t [-Olevel] [path]"
    assert spelled(parser_for(usage).parse(usage, ["t"])) == ["-O?"]


def test_a_tag_may_stand_above_an_indented_block():
    man = ".SH OPTIONS\n.PP\nProse.\n.sp\n\\fB\\-o\\fR <file>\n.RS 4\nWhere\\&.\n.sp\nMore.\n.RE"
    (flag,) = parse_manual(man, ["t"]).flags
    assert (flag.spellings, flag.takes, flag.description) == (["-o"], "required", "Where. More.")
