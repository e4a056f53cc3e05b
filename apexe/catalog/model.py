"""The one model of a program, whether it was shipped, written as an overlay or scanned."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from apexe.core.effects import Traits

Takes = Literal["none", "required", "optional"]
ValueType = Literal["string", "integer", "number", "path", "url"]
Placement = Literal["before-subcommand", "before-operands", "before-flags", "after-separator"]


# No slots here: with them, a cached entry takes several times as long to load.
@dataclass(frozen=True)
class Role:
    """One thing that a command does with an argument: `write stream unless check`."""

    action: str
    modifiers: tuple[str, ...] = ()
    when: tuple[str, ...] = ()
    """It applies only with one of these flags or operands, by name."""
    unless: tuple[str, ...] = ()
    """It does not apply with any of these."""
    options: Mapping[str, str] = field(init=False, compare=False, repr=False)
    """The modifiers by name. One without a value maps to the empty string."""

    def __post_init__(self) -> None:
        parts = (modifier.partition("=") for modifier in self.modifiers)
        object.__setattr__(self, "options", {name: value for name, _, value in parts})


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """What flags and operands have in common."""

    name: str
    """Its property in a module's schema, and its name in `flags.NAME`."""
    summary: str = ""
    type: ValueType = "string"
    choices: tuple[str, ...] = ()
    default: Any = None
    required: bool = False
    repeats: bool = False
    sensitive: bool = False
    conflicts: tuple[str, ...] = ()
    placement: Placement | None = None
    """Where the builder puts it, if not in the usual place."""
    roles: tuple[Role, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Flag(Parameter):
    spellings: tuple[str, ...]
    """The builder writes the first."""
    takes: Takes = "none"
    """An optional value has to be attached: `--color=never`, `-i.bak`."""
    arity: int = 1
    """How many words a required value has: two for `jq --arg NAME VALUE`."""
    greedy: bool = False
    """It takes every word up to the next flag: `--tags TAG [TAG ...]`."""
    attached: bool = False
    """Its long spelling takes the value only after `=`."""
    confirmed: bool = False
    """The catalog agrees with the scan that the next word is its value."""
    implies: tuple[str, ...] = ()
    """Flags that it stands for as well, by name."""
    last: bool = False
    """The words after it are operands, whatever they look like: `python -m`."""
    escalates: bool = False
    """It makes the call destructive."""


@dataclass(frozen=True, kw_only=True)
class Operand(Parameter):
    absent_with: tuple[str, ...] = ()
    """Flags that take its place, by name: `grep -e` leaves no pattern operand."""


@dataclass(frozen=True)
class Syntax:
    """How a command reads its command line."""

    permutes: bool = True
    """Flags may follow operands. Wrappers stop reading flags at their first operand."""
    abbreviates: bool = True
    """A unique prefix of a long flag stands for it."""
    bundles: bool = True
    """`-ab` is `-a -b`. A whole word that is a flag's spelling is always that flag."""
    end_of_options: bool = True
    """`--` ends the flags."""
    inherits: bool = False
    """Its flags may also follow any of its subcommands."""
    dashless: bool = False
    """A first word with no dash is a bundle of flags: `tar czf`, `ps aux`."""
    lenient: bool = False
    """A word that starts with a dash and is no flag is an operand: `seq -5 5`, `chmod -x`."""


@dataclass(frozen=True)
class Command:
    """A program, or one of its subcommands."""

    name: str
    summary: str = ""
    aliases: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    operands: tuple[Operand, ...] = ()
    subcommands: Mapping[str, "Command"] = field(default_factory=dict)
    traits: Traits = field(default_factory=Traits)
    syntax: Syntax = field(default_factory=Syntax)
    roles: tuple[Role, ...] = ()
    """What it does whatever its arguments are."""
    language: str | None = None
    """The name of the code that reads its sub-language, as for `find` or `sed`."""
    stated: bool = False
    """It comes from a shipped entry or an overlay, and not from a guess."""
    needs: tuple[Role, ...] = ()
    """What it touches in order to work at all. These are no effects; a sandbox grants them."""
    contained: bool = False
    """It works with no more than its effects and its needs."""

    @cached_property
    def by_spelling(self) -> dict[str, Flag]:
        return {spelling: flag for flag in self.flags for spelling in flag.spellings}

    @cached_property
    def defaulted(self) -> tuple[Parameter, ...]:
        """The flags and operands that have a role even when they are not given."""
        parameters = (*self.flags, *self.operands)
        return tuple(each for each in parameters if any("default" in r.options for r in each.roles))

    @cached_property
    def actions(self) -> frozenset[str]:
        """The actions of all the roles that it, its flags, its operands or its subcommands have."""
        parameters = (*self.flags, *self.operands)
        roles = (*self.roles, *(role for each in parameters for role in each.roles))
        below = (each.actions for each in self.subcommands.values())
        return frozenset(role.action for role in roles).union(*below)

    @cached_property
    def flags_matter(self) -> bool:
        """Whether a word that turns out to be a flag could change what the command does."""
        roles = [*self.roles, *(role for each in self.operands for role in each.roles)]
        return any(role.when or role.unless or role.options.get("tree") for role in roles) or any(
            flag.escalates or any(role.action != "about" for role in flag.roles)
            for flag in self.flags
        )

    def subcommand(self, word: str) -> "Command | None":
        if word in self.subcommands:
            return self.subcommands[word]
        return next((sub for sub in self.subcommands.values() if word in sub.aliases), None)


def flag_name(spellings: tuple[str, ...]) -> str:
    """A flag is named after its first long spelling, else its first."""
    spelling = next((each for each in spellings if each.startswith("--")), spellings[0])
    return spelling.lstrip("-+").replace("-", "_")
