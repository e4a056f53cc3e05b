"""The one argv parser. Shell commands, module calls and `run` patterns all go through it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from apexe.catalog.model import Command, Flag, Operand
from apexe.core.effects import UNKNOWN, Unknown, Word

COUNT = "-NUM"
"""The spelling of a flag that is a bare number, as in `head -5`."""
_COUNT = re.compile(r"-[0-9]+")


@dataclass
class Invocation:
    """A command line, as the program would read it."""

    commands: list[Command]
    """The program, then each subcommand."""
    given: list[tuple[Flag, tuple[Word, ...]]] = field(default_factory=list)
    """Each flag in order, with its values."""
    operands: list[Word] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    """Words that look like flags, and that the entry lacks."""
    separator: int | None = None
    """How many operands came before `--`."""
    open_flags: bool = False
    """An unknown word stands where it could be any flag."""
    open_subcommand: bool = False
    """There may be a further subcommand that could not be resolved."""

    @property
    def command(self) -> Command:
        return self.commands[-1]

    @property
    def subcommand(self) -> tuple[str, ...]:
        return tuple(command.name for command in self.commands[1:])

    def flags(self) -> dict[str, tuple[Word, ...]]:
        """The values of each flag that is given or implied, by name."""
        found: dict[str, list[Word]] = {}
        for flag, values in self.given:
            found.setdefault(flag.name, []).extend(values)
            for name in flag.implies:
                found.setdefault(name, [])
        return {name: tuple(values) for name, values in found.items()}

    def slots(self) -> Sequence[Operand]:
        """The command's operands, without those that a given flag replaces."""
        slots = self.command.operands
        if self.given and any(slot.absent_with for slot in slots):
            given = self.flags().keys()
            return [slot for slot in slots if given.isdisjoint(slot.absent_with)]
        return slots

    def bound_operands(self, slots: Sequence[Operand] | None = None) -> dict[str, list[Word]]:
        """Operands by name. One that repeats leaves enough for the required ones after it."""
        slots = self.slots() if slots is None else slots
        bound: dict[str, list[Word]] = {}
        start = 0
        for index, slot in enumerate(slots):
            spare = len(self.operands) - start - sum(each.required for each in slots[index + 1 :])
            count = max(spare if slot.repeats else min(spare, 1), slot.required)
            if words := self.operands[start : start + count]:
                bound[slot.name] = words
                start += len(words)
        return bound


def parse_argv(program: Command, words: Sequence[Word]) -> Invocation:
    """Parse the words that follow the program's name."""
    return _Parser(program, words).parse()


def may_be_flag(word: Unknown) -> bool:
    if word.among is not None:
        return any(each.startswith("-") for each in word.among)
    if word.beneath is not None:
        return False
    if word.like is not None:
        return word.like.startswith("-")
    return word.many or not word.prefix or word.prefix.startswith("-")


class _Parser:
    def __init__(self, program: Command, words: Sequence[Word]) -> None:
        self.found = Invocation([program])
        self.words = list(reversed(words))
        self.spellings = program.by_spelling
        self.inherited: dict[str, Flag] = {}
        self.syntax = program.syntax

    def parse(self) -> Invocation:
        found, words = self.found, self.words
        if self.syntax.dashless and words and isinstance(words[-1], str) and words[-1].isalpha():
            self.dashless(str(words.pop()))
        while words:
            word = words.pop()
            if isinstance(word, Unknown):
                self.unknown(word)
            elif word == "--" and self.syntax.end_of_options:
                found.separator = len(found.operands)
                self.rest()
            elif word in self.spellings:
                self.take(self.spellings[word])
            elif word.startswith("-") and word != "-":
                self.flag(word)
            else:
                self.operand(word)
        return found

    def rest(self) -> None:
        if self.words and self.awaits_subcommand():
            self.found.open_subcommand |= not self.found.command.operands
        self.found.operands.extend(reversed(self.words))
        self.words.clear()

    def awaits_subcommand(self) -> bool:
        return bool(self.found.command.subcommands) and not self.found.operands

    def operand(self, word: Word) -> None:
        found = self.found
        if self.awaits_subcommand():
            if isinstance(word, str) and (subcommand := found.command.subcommand(word)):
                self.descend(subcommand)
                return
            found.open_subcommand |= isinstance(word, Unknown)
        found.operands.append(word)
        if not self.syntax.permutes:
            self.rest()

    def descend(self, subcommand: Command) -> None:
        if self.syntax.inherits:
            self.inherited = self.spellings
        own = subcommand.by_spelling
        self.spellings = self.inherited | own if self.inherited else own
        self.syntax = subcommand.syntax
        self.found.commands.append(subcommand)

    def unknown(self, word: Unknown) -> None:
        spelling, equals, start = word.prefix.partition("=")
        flag = self.lookup(spelling) if equals and not word.many else None
        if flag and flag.takes != "none":
            self.take(flag, Unknown(prefix=start))
            return
        self.found.open_flags |= may_be_flag(word)
        self.operand(word)

    def lookup(self, spelling: str) -> Flag | None:
        if spelling in self.spellings:
            return self.spellings[spelling]
        if not (self.syntax.abbreviates and spelling.startswith("--") and len(spelling) > 2):
            return None
        fits = {
            flag.name: flag for each, flag in self.spellings.items() if each.startswith(spelling)
        }
        return fits.popitem()[1] if len(fits) == 1 else None

    def flag(self, word: str) -> None:
        spelling, equals, value = word.partition("=")
        # `-o=x` gives a short flag the value `=x`, unless the program has no bundles.
        if (len(spelling) > 2 or not self.syntax.bundles) and (flag := self.lookup(spelling)):
            self.take(flag, value if equals else None)
        elif COUNT in self.spellings and _COUNT.fullmatch(word):
            self.take(self.spellings[COUNT], word[1:])
        elif self.syntax.lenient and not self.is_bundle(word):
            self.operand(word)
        elif word.startswith("--") or not self.syntax.bundles:
            self.stray(word)
        else:
            self.bundle(word)

    def is_bundle(self, word: str) -> bool:
        for letter in word[1:]:
            flag = self.spellings.get(f"-{letter}")
            if flag is None or flag.takes != "none":
                return flag is not None
        return True

    def bundle(self, word: str) -> None:
        for index in range(1, len(word)):
            flag = self.spellings.get(f"-{word[index]}")
            if flag is None:
                self.stray(f"-{word[index]}")
            elif flag.takes == "none":
                self.take(flag)
            else:
                self.take(flag, word[index + 1 :] or None)
                return

    def dashless(self, letters: str) -> None:
        for letter in letters:
            if flag := self.spellings.get(letter) or self.spellings.get(f"-{letter}"):
                self.take(flag)
            else:
                self.stray(f"-{letter}")

    def stray(self, word: str) -> None:
        self.found.strays.append(word)
        # Whether it takes a value decides which word is the subcommand.
        self.found.open_subcommand |= "=" not in word and self.awaits_subcommand()

    def take(self, flag: Flag, attached: Word | None = None) -> None:
        values = [] if attached is None else [attached]
        while flag.takes == "required" and len(values) < flag.arity and self.words:
            value = self.words.pop()
            values.append(value)
            if isinstance(value, Unknown) and value.many:
                # The words that it splits into are more than this flag's value.
                self.words.append(value if value.among or value.beneath else UNKNOWN)
                break
        self.found.given.append((flag, tuple(values)))
        if flag.last:
            self.rest()
