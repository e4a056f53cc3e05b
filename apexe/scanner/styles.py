"""One parser for each family of help texts. The first to recognise a text reads it.

They are tried in the order of this file, after those registered under `apexe.help_parsers`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pkgutil import resolve_name

from apexe.core.errors import LoadError
from apexe.plugins import entry_points
from apexe.scanner import options, sections, usage
from apexe.scanner.model import PARSER_GROUP, Page, ScannedFlag
from apexe.scanner.options import Dialect
from apexe.scanner.text import lines_of


class HelpParser:
    """Reads the layout that most help texts share. A style overrides what it does differently."""

    name = "generic"
    sign = ""
    """A regular expression that is found in this style's help."""
    dialect = Dialect()
    end_of_options = False
    subcommand_help = ""
    """How to ask a subcommand for help, if not as the program was asked."""

    def recognises(self, text: str) -> bool:
        return re.search(self.sign, text, re.M) is not None

    def prepare(self, lines: list[str]) -> list[str]:
        return lines

    def fuller_help(self, text: str) -> list[str]:
        """The arguments that give the whole help, where this one says that it is only a part."""
        hint = re.search(r"""["'`](?:[^\s"'`]+ )?(--help[ =-](?:all|full))["'`]""", text)
        return (
            hint[1].split()
            if hint and re.search(r"not the full help|for (?:all|full|more)", text, re.I)
            else []
        )

    def parse(self, text: str, words: Sequence[str]) -> Page:
        forms, lines = usage.split_usage(self.prepare(lines_of(text)), words)
        flags = self.flags(lines, forms)
        page = Page(
            sections.summary(lines, words[-1]),
            flags,
            usage.usage_operands(forms, flags),
            self.subcommands(lines, forms, words),
            sections.examples(lines, words[0]),
            self.name,
            self.end_of_options or any("[--]" in form for form in forms),
        )
        described = sections.argument_descriptions(lines)
        for operand in page.operands:
            operand.description = described.get(operand.name, "")
        needs_one = re.compile(r"(?i)command|\{|function")
        page.runs_alone = any(
            not needs_one.search(form) and form.partition(" ")[0] not in page.subcommands
            for form in forms
        )
        return page

    def dialect_of(self, lines: list[str]) -> Dialect:
        return self.dialect

    def flags(self, lines: list[str], forms: list[str]) -> list[ScannedFlag]:
        listed, dialect = options.entries(lines), self.dialect_of(lines)
        heads = " ".join(entry.head.partition("   ")[0] for entry in listed)
        angled, upper = re.findall(r"[ =]<", heads), re.findall(r"\w[ =][A-Z]{2,}\b", heads)
        if len(angled) > 5 * len(upper) + 20:
            dialect = replace(dialect, bare_values=False)
        flags = options.flags_of(listed, dialect)
        known = {spelling for flag in flags for spelling in flag.spellings}
        bundles = sum(re.fullmatch(r"-([a-z])(?!\1)\w{2,}", each) is not None for each in known) < 2
        return flags + [
            flag for flag in usage.usage_flags(forms, bundles) if flag.spellings[0] not in known
        ]

    def subcommands(
        self, lines: list[str], forms: list[str], words: Sequence[str]
    ) -> dict[str, str]:
        return sections.subcommands(lines, words)


class Manual(HelpParser):
    """Help that is a formatted manual page."""

    name = "man"
    sign = r"\A(?>(?s:.*?)^NAME\n)(?s:.*)^SYNOPSIS\n"


class Boxes(HelpParser):
    """Typer and rich-click draw a table in a box."""

    name = "typer"
    sign = r"^ *[╭┌]─"
    dialect = Dialect(bracketed_choices=True)
    end_of_options = True

    def prepare(self, lines: list[str]) -> list[str]:
        return [self.unboxed(line) for line in lines]

    def unboxed(self, line: str) -> str:
        if title := re.match(r"\s*[╭┌]─+ (.*?) ─", line):
            return f"{title[1]}:"
        if not line.lstrip().startswith("│"):
            return "" if re.match(r"\s*[╰└]", line) else line.removeprefix(" ")
        row = re.sub(r"^ \*", "  ", line.strip()[1:-1].rstrip())
        cells = re.split(r"\s\s+", row.strip())
        if not row.strip().startswith("-") or len(row) - len(row.lstrip()) > 20:
            return f" {row}"
        spellings = []
        while cells and re.fullmatch(r"(?:-[^\s,]++,?\s?)+", cells[0]):
            spellings += re.split(r"[,\s]+", cells.pop(0))
        value = ""
        if cells and (
            typed := re.match(
                r"(?:<.*?>|\[[^\]:]*\]|[A-Z][A-Z_ ]*[A-Z])(?: \[[^\]]*\])?(?=$| [A-Z][a-z])",
                cells[0],
            )
        ):
            value, cells[0] = typed[0], cells[0][typed.end() :]
        takes = (
            ""
            if value in ("", "<bool>", "BOOL")
            else f" {value}"
            if "|" in value
            else f" <{value.strip('<>')}>"
        )
        return f"  {', '.join(spellings)}{takes}  {' '.join(cells).strip()}"


class Busybox(HelpParser):
    name = "busybox"
    sign = r"^BusyBox v"
    end_of_options = True


class Git(HelpParser):
    name = "git"
    sign = r"^usage: git[ -]"
    dialect = Dialect(bare_values=False)
    subcommand_help = "-h"

    def parse(self, text: str, words: Sequence[str]) -> Page:
        page = super().parse(text, words)
        return replace(page, attaches_values=True, flags_follow_subcommand=len(words) > 1)

    def fuller_help(self, text: str) -> list[str]:
        return ["help", "-a"] if "help -a'" in text else []

    def subcommands(
        self, lines: list[str], forms: list[str], words: Sequence[str]
    ) -> dict[str, str]:
        # Its placeholders are all in angle brackets, so a plain word is a subcommand.
        plain = (
            re.match(r"(?:\[-[^\]]*\] )*\[?([a-z][a-z-]+)(?: |$)", form)
            for form in forms
            if len(forms) > 1
        )
        return {found[1]: "" for found in plain if found} | super().subcommands(lines, forms, words)


class Yargs(HelpParser):
    """yargs shows a flag's type after its description."""

    name = "yargs"
    sign = r"\[(?:boolean|string|number|array|count)\]( \[.*\])?$"
    end_of_options = True

    def flags(self, lines: list[str], forms: list[str]) -> list[ScannedFlag]:
        flags = super().flags(lines, forms)
        for flag in flags:
            text = flag.description
            typed = re.search(
                r"\[(string|number|array|choices)\b|\[(default): (?!true|false)", text
            )
            if typed and not re.search(r"\[(boolean|count)\]", text) and flag.takes == "none":
                flag.takes, flag.placeholder = "required", typed[1] or "string"
                flag.repeats = "[array]" in text
        return flags


class Click(HelpParser):
    name = "click"
    sign = r"Show this message and exit"
    dialect = Dialect(bracketed_choices=True)
    end_of_options = True


class Argparse(HelpParser):
    name = "argparse"
    sign = r"show this help message and exit|^(?:positional|optional) arguments:"
    end_of_options = True

    def flags(self, lines: list[str], forms: list[str]) -> list[ScannedFlag]:
        flags = super().flags(lines, forms)
        # What stands outside all brackets is required.
        bare, groups = " ".join(forms[:1]), 1
        while groups:
            bare, groups = re.subn(r"\[[^\[\]]*\]|\([^()]*\)", "", bare)
        for flag in flags:
            words = flag.placeholder.split()
            if flag.repeats and re.fullmatch(r"(\S+) (?:\[\1 )?\.\.\.\]?", flag.placeholder):
                flag.greedy, flag.placeholder = True, words[0]
            elif flag.takes == "required" and re.fullmatch(r"\w+(?: \w+)+", flag.placeholder):
                flag.arity = len(words)
            if len(forms) == 1 and flag.takes == "required" and "|" not in bare:
                flag.required = not set(flag.spellings).isdisjoint(bare.split())
        return flags


class Cobra(HelpParser):
    name = "cobra"
    sign = r"^(?:Available Commands:|(?:Global |INHERITED )?(?:Flags:|FLAGS)$)"
    end_of_options = True


class Clap(HelpParser):
    name = "clap"
    sign = r"Prints? help|^USAGE:"
    end_of_options = True


class Commander(HelpParser):
    name = "commander"
    sign = r"display help for command|output usage information"
    end_of_options = True


class Gnu(HelpParser):
    name = "gnu"
    sign = r"^ +(?:-\S+ +)?--[\w-]+\[?=[A-Z]|display this help and exit"
    dialect = Dialect(fixed_values=True, short_optional=False)
    end_of_options = True

    def dialect_of(self, lines: list[str]) -> Dialect:
        # argp, systemd and util-linux give a short flag the optional value of its long one.
        shared = re.compile(r"[Mm]andatory or optional|^ +-\w --\w|\[=<|For more details see")
        return replace(self.dialect, short_optional=any(map(shared.search, lines)))


class BsdUsage(HelpParser):
    name = "bsd"
    sign = r"^usage: \S+ .*\[-"
    end_of_options = True


def _registered() -> Iterator[HelpParser]:
    for name, target in entry_points(PARSER_GROUP).items():
        try:
            yield resolve_name(target)()
        except Exception as error:
            raise LoadError(f"cannot load the help parser {name}: {error}") from None


@cache
def parsers() -> list[HelpParser]:
    built_in = [style() for style in HelpParser.__subclasses__() if style.__module__ == __name__]
    return [*_registered(), *built_in, HelpParser()]


def parser_for(text: str) -> HelpParser:
    plain = "\n".join(lines_of(text))
    return next(parser for parser in parsers() if parser.recognises(plain))
