"""The completion scripts of zsh, fish and bash. They are read as text, and never run."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import replace

from apexe.scanner.model import Page, ScannedFlag
from apexe.scanner.text import MAX_FILE, MAX_LINE, without_controls

_PLACES = (
    *("zsh/site-functions/_{}", "zsh/vendor-completions/_{}", "zsh/functions/Completion/*/_{}"),
    *(
        "fish/vendor_completions.d/{}.fish",
        "fish/completions/{}.fish",
        "bash-completion/completions/{}",
    ),
)
_SPELLING = re.compile(r"--?[\w?#@][\w.+-]*")
_ZSH_FLAG = re.compile(
    r"""(?:\{(-[\w=+,-]+)\}|['")*](--?[\w-]++[=+]?))['"]?\[([^\]]{0,500}+)\](:)?"""
)
_ZSH_COMMANDS = re.compile(r"(?<![^\W_])(?:sub)?c(?:omman|m)ds\+?=\(([^)]*)")
_ZSH_COMMAND = re.compile(r"""^[ \t]*['"]?([a-z][\w-]*):['"]?([^'"\n]*)""", re.M)
_BASH_COMMANDS = re.compile(r"""\b(?:sub)?commands=["']([a-z\s-]+)["']""", re.I)
_FISH = re.compile(rf"^complete .{{,{MAX_LINE}}}", re.M)
_FISH_DESCRIPTION = re.compile(r""" -d (['"])(.*?)\1""")


def read_completions(binary: str, name: str) -> Page:
    prefix = os.path.dirname(os.path.dirname(binary)).rstrip("/") or "/usr"
    scripts = []
    for place in _PLACES:
        for path in glob.glob(f"{glob.escape(prefix)}/share/{place.format(glob.escape(name))}"):
            if os.path.isfile(path) and os.access(path, os.R_OK):
                with open(path, encoding="utf-8", errors="replace") as file:
                    scripts.append(file.read(MAX_FILE))
    return parse_completions(*scripts)


def parse_completions(*scripts: str) -> Page:
    page, seen = Page(style="completion"), set[str]()
    for script in map(without_controls, scripts):
        for flag in _flags(script):
            # A script may compute a spelling, and then the word is none.
            new = [
                each for each in flag.spellings if _SPELLING.fullmatch(each) and each not in seen
            ]
            seen.update(new)
            page.flags += [replace(flag, spellings=new)] if new else []
        page.subcommands |= _subcommands(script)
    return page


def _flags(script: str) -> Iterator[ScannedFlag]:
    for several, one, description, colon in _ZSH_FLAG.findall(script):
        spellings = [each.rstrip("=+-") for each in (several or one).split(",")]
        yield ScannedFlag(spellings, "required" if colon else "none", "", description)
    for line, description in _fish_lines(script):
        named = re.findall(r" -([slo]) (\S+)", line)
        spellings = [f"--{word}" if kind == "l" else f"-{word}" for kind, word in named]
        valued = re.search(r" -[rx]\b", line)
        yield ScannedFlag(spellings, "required" if valued else "none", "", description)


def _subcommands(script: str) -> Iterator[tuple[str, str]]:
    # Later lists belong to subcommands.
    if listed := _ZSH_COMMANDS.search(script):
        yield from _ZSH_COMMAND.findall(listed[1])
    if listed := _BASH_COMMANDS.search(script):
        yield from ((each, "") for each in listed[1].split() if each[0] != "-")
    for line, description in _fish_lines(script):
        first = re.search("use_subcommand|needs_command", line) and not re.search(" -[slo] ", line)
        if first and (name := re.search(r""" -a ['"]?([a-z][\w-]*)""", line)):
            yield name[1], description


def _fish_lines(script: str) -> Iterator[tuple[str, str]]:
    """Each without its description, and that."""
    for line in _FISH.findall(script):
        described = _FISH_DESCRIPTION.search(line)
        yield _FISH_DESCRIPTION.sub("", line), described[2] if described else ""
