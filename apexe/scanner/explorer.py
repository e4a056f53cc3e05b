"""Goes through one program's help, manual and completions, and joins what they say."""

import asyncio
import re

from apexe.core.errors import ApexeError, Failed
from apexe.scanner.completions import read_completions
from apexe.scanner.manual import manual_folders, read_manual
from apexe.scanner.model import Page, ScannedCommand
from apexe.scanner.probes import Prober
from apexe.scanner.styles import parser_for
from apexe.scanner.text import text_of

MAX_COMMANDS = 3000
_LOOKS_LIKE_HELP = re.compile(r"usage|synopsis|^[ \t]+--?\w.*  |commands", re.I | re.M)
_REPEATS = re.compile(
    r"(?:can|may) be (?:repeated|(?:given|specified|used) (?:(?:multiple|several) times|more than))"
)


class Explorer:
    def __init__(self, binary: str, name: str, depth: int, prober: Prober) -> None:
        self.binary = binary
        self.name = name
        self.depth = depth
        self.prober = prober
        self.manuals = manual_folders(binary)
        self.warnings: list[str] = []
        self.room = MAX_COMMANDS

    async def ask(self, *words: str) -> str:
        text = text_of(await self.prober.ask(self.name, [self.binary, *words]))
        # A default may show where the probe ran.
        scratch = self.prober.scratch
        return text.replace(f"{scratch}/home", "~").replace(f"{scratch}/work", ".")

    async def program(self) -> ScannedCommand:
        words = (self.name,)
        manual = read_manual(self.manuals, words)
        text = await self.ask(flag := "--help")
        # `-h` halts some programs, so it is tried only on those that have said nothing useful.
        if not _LOOKS_LIKE_HELP.search(text) and not manual:
            text = await self.ask(flag := "-h")
        if not _LOOKS_LIKE_HELP.search(text) and not manual:
            raise ApexeError(f"{self.name} shows no help for --help or -h, and has no manual")
        parser = parser_for(text)
        page = parser.parse(text, words)
        if fuller := parser.fuller_help(text):
            whole = parser.parse(await self.ask(*fuller), words)
            page.flags = max(page.flags, whole.flags, key=len)
            page.subcommands |= whole.subcommands
        _join(page, manual)
        _corroborate(page, read_completions(self.binary, self.name))
        return await self.descend(ScannedCommand(words, page), parser.subcommand_help or flag, text)

    async def descend(self, command: ScannedCommand, flag: str, text: str) -> ScannedCommand:
        if len(command.words) < self.depth:
            listed = [*command.page.subcommands.items()]
            if len(listed) > self.room:
                self.warnings.append(f"only the first {MAX_COMMANDS} commands were scanned")
            listed, self.room = listed[: self.room], max(0, self.room - len(listed))
            probes = (
                self.subcommand((*command.words, name), summary, flag, text)
                for name, summary in listed
            )
            command.children = [*filter(None, await asyncio.gather(*probes))]
        return command

    async def subcommand(
        self, words: tuple[str, ...], summary: str, flag: str, outer: str
    ) -> ScannedCommand | None:
        try:
            text = await self.ask(*words[1:], flag)
        except Failed as failure:
            self.warnings.append(f"{' '.join(words)} was left out: {failure}")
            return None
        manual = read_manual(self.manuals, words)
        if not _LOOKS_LIKE_HELP.search(text) and re.search(
            r"not a \S+ command|(?:unknown|invalid|no such) (?:sub)?command", text, re.I
        ):
            return None
        page = Page() if text == outer else parser_for(text).parse(text, words)
        if not (page.flags or page.subcommands or _LOOKS_LIKE_HELP.search(text)):
            page = Page()
        _join(page, manual)
        page.description = (
            summary if summary and not summary.endswith("...") else page.description or summary
        )
        page.subcommands.pop(words[-1], None)
        return await self.descend(ScannedCommand(words, page), flag, text)


def _join(page: Page, manual: Page | None) -> None:
    """The program's own help wins, since a manual may be older than the program."""
    for flag in page.flags:
        flag.sources.add("help")
    if manual is None:
        return
    page.description = manual.description or page.description
    page.examples = page.examples or manual.examples
    by_spelling = {spelling: flag for flag in page.flags for spelling in flag.spellings}
    # Where the help is about as full, what only the manual has is not in this build.
    shown = sum(not by_spelling.keys().isdisjoint(flag.spellings) for flag in manual.flags)
    adds = not page.subcommands and shown < 0.8 * len(manual.flags)
    for flag in manual.flags:
        known = [by_spelling[each] for each in flag.spellings if each in by_spelling]
        new = [each for each in flag.spellings if each not in by_spelling]
        for each in known:
            each.sources.add("man")
            if (
                (each.takes, flag.takes) == ("none", "required")
                and each.spellings == flag.spellings
                and each.spellings[0].startswith("--")
            ):
                each.takes, each.placeholder = flag.takes, flag.placeholder
            each.repeats |= each.takes == flag.takes and bool(_REPEATS.search(flag.description))
            # In a row of several flags, what follows the first does not describe it.
            if each.description[:1] in ("", "-"):
                each.description = flag.description
        twin = next((each for each in known if each.takes == flag.takes), None)
        if twin:
            twin.spellings += new
        elif new and adds:
            flag.spellings, flag.sources = new, {"man"}
            page.flags.append(flag)


def _corroborate(page: Page, completions: Page) -> None:
    """A script lists the flags of all subcommands together, so it cannot add to any one's."""
    listed = {spelling for flag in completions.flags for spelling in flag.spellings}
    for flag in page.flags:
        if listed.intersection(flag.spellings):
            flag.sources.add("completion")
    if not page.flags and not completions.subcommands:
        page.flags = completions.flags
        for flag in page.flags:
            flag.sources.add("completion")
    page.subcommands = page.subcommands or completions.subcommands
