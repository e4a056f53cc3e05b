"""The completion scripts of zsh, fish and bash. They are read as text, and never run."""

import glob
import os
import re

from apexe.scanner.model import Page, ScannedFlag

_PLACES = (
    *("zsh/site-functions/_{}", "zsh/vendor-completions/_{}", "zsh/functions/Completion/*/_{}"),
    *(
        "fish/vendor_completions.d/{}.fish",
        "fish/completions/{}.fish",
        "bash-completion/completions/{}",
    ),
)
_ZSH_FLAG = re.compile(
    r"""(?:\{((?:-[\w=+-]+,?)+)\}|['")*](--?[\w-]+[=+]?))['"]?\[([^\]]*)\](:)?"""
)
_ZSH_COMMANDS = re.compile(r"\b(?:_?\w*_)?(?:sub)?c(?:omman|m)ds\+?=\(([^)]*)\)")
_BASH_COMMANDS = re.compile(r"""\b(?:sub)?commands=["']([a-z\s-]+)["']""", re.I)
_FISH = re.compile(r"^complete .*", re.M)
_MAX_BYTES = 2**21


def read_completions(binary: str, name: str) -> Page:
    prefix = os.path.dirname(os.path.dirname(binary)).rstrip("/") or "/usr"
    page = Page(style="completion")
    for place in _PLACES:
        for path in glob.glob(f"{glob.escape(prefix)}/share/{place.format(glob.escape(name))}"):
            if os.path.isfile(path) and os.access(path, os.R_OK):
                with open(path, errors="replace") as file:
                    _parse(file.read(_MAX_BYTES), page)
    return page


def _parse(script: str, page: Page) -> None:
    for several, one, description, colon in _ZSH_FLAG.findall(script):
        spellings = [each.rstrip("=+-") for each in (several or one).split(",")]
        page.flags.append(ScannedFlag(spellings, "required" if colon else "none", "", description))
    # Later lists belong to subcommands.
    for listed in _ZSH_COMMANDS.findall(script)[:1]:
        page.subcommands |= dict(
            re.findall(r"""^\s*['"]?([a-z][\w-]*):['"]?([^'"\n]*)""", listed, re.M)
        )
    for listed in _BASH_COMMANDS.findall(script)[:1]:
        page.subcommands |= dict.fromkeys((each for each in listed.split() if each[0] != "-"), "")
    for line in _FISH.findall(script):
        described = re.search(r""" -d (['"])(.*?)\1""", line)
        bare, description = (
            re.sub(r""" -d (['"]).*?\1""", "", line),
            described[2] if described else "",
        )
        spellings = [
            f"{'--' if kind == 'l' else '-'}{word}"
            for kind, word in re.findall(r" -([slo]) (\S+)", bare)
        ]
        if spellings:
            page.flags.append(
                ScannedFlag(
                    spellings,
                    "required" if re.search(r" -[rx]\b", bare) else "none",
                    "",
                    description,
                )
            )
        elif re.search("use_subcommand|needs_command", bare) and (
            name := re.search(r""" -a ['"]?([a-z][\w-]*)""", bare)
        ):
            page.subcommands[name[1]] = description
