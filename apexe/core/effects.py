"""What a call would do. Every surface reduces its calls to these, and rules speak of them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

PathKind = Literal["read", "write", "delete"]
Kind = Literal["read", "write", "delete", "run", "net", "use", "tool"]

USES = ("subagent", "schedule", "browser", "search", "message", "image", "merge")


@dataclass(frozen=True, slots=True)
class Unknown:
    """A word or attribute that is known only at run time, with whatever bounds it."""

    prefix: str = ""
    """Text that it is sure to start with."""
    many: bool = False
    """It may turn into any number of words."""
    among: tuple[str, ...] | None = None
    """Each word that it turns into is one of these."""
    beneath: str | None = None
    """Each word that it turns into is a path at or under this absolute one."""
    like: str | None = None
    """It differs from this only in what no caller chooses: digits, or a random name."""

    def __str__(self) -> str:
        return f"{self.prefix}…"


UNKNOWN = Unknown()
Word = str | Unknown


@dataclass(frozen=True, slots=True)
class Traits:
    """How a command behaves. A trait that nobody stated is false."""

    readonly: bool = False
    destructive: bool = False
    idempotent: bool = False
    open_world: bool = False


@dataclass(frozen=True, slots=True)
class Effect:
    """One thing that a call would do. `use` and `tool` effects need no more than this."""

    kind: Kind
    subject: str | None
    """None when it is known only at run time."""
    guessed: bool = False
    """Inferred and not stated: `ask` and `deny` rules apply to it, and the default does not."""
    by: "RunEffect | None" = field(default=None, compare=False, repr=False)
    """The run that causes it, whose attributes a condition on it sees."""

    @property
    def resolved(self) -> bool:
        return self.subject is not None

    def __str__(self) -> str:
        return f"{self.kind} {'(unknown)' if self.subject is None else self.subject}"

    def attributes(self) -> dict[str, object]:
        """What a trail needs in order to judge it again. No operand, and no flag's value."""
        return {"guessed": self.guessed, "caused": self.by is not None}


@dataclass(frozen=True, slots=True)
class PathEffect(Effect):
    """Reading, writing or deleting. `subject` is absolute, with symlinks and `..` resolved."""

    written: str | None = None
    """The absolute path before symlinks were resolved, where that differs from `subject`."""
    recursive: bool = False
    entries: tuple[str, ...] = ()
    """What it also touches inside the tree at `subject`, as relative paths."""
    unbounded: bool = False
    """It may touch anything at all beneath `subject`."""
    hint: str = ""
    """How to leave an entry out, with `{}` for its name: "add --exclude={}"."""

    @property
    def resolved(self) -> bool:
        return self.subject is not None and not self.unbounded

    def attributes(self) -> dict[str, object]:
        return Effect.attributes(self) | {"recursive": self.recursive, "unbounded": self.unbounded}

    def paths(self) -> Iterator[tuple[str, str | None]]:
        """Each path that is sure to be touched, resolved and (if it differs) as written."""
        if self.subject is None:
            return
        yield self.subject, self.written
        root = self.subject.rstrip("/")
        for entry in self.entries:
            yield f"{root}/{entry}", self.written and f"{self.written.rstrip('/')}/{entry}"


@dataclass(frozen=True, slots=True)
class NetEffect(Effect):
    """Contacting a host. `subject` is its name or address in lower case."""

    port: int | Unknown | None = None
    method: str | Unknown | None = None

    def attributes(self) -> dict[str, object]:
        both = {"port": self.port, "method": self.method}.items()
        return Effect.attributes(self) | {
            key: each for key, each in both if not isinstance(each, Unknown)
        }


@dataclass(frozen=True, slots=True)
class RunEffect(Effect):
    """Running a program. `subject` is its name without a folder."""

    words: tuple[Word, ...] = ()
    """The command line as it would be run, starting with the program as it was spelled."""
    path: str | None = None
    """Where the program is, if it was spelled with a folder."""
    entry: str | None = None
    """The catalog entry that `words` were parsed with, which gives the next three fields."""
    subcommand: tuple[str, ...] = ()
    flags: Mapping[str, tuple[Word, ...]] = field(default_factory=dict)
    """The values of each flag that is given or implied, by its catalog name."""
    operands: tuple[Word, ...] = ()
    open_subcommand: bool = False
    """The subcommand may go on past `subcommand`, in words that could not be resolved."""
    open_flags: bool = False
    """A word that is known only at run time stands where it could be any flag."""
    env: Mapping[str, Word] = field(default_factory=dict)
    """The variables that the call itself sets for the program."""
    caveats: frozenset[str] = frozenset()
    """What an `allow` has to spell out: "path", "env:NAME", "flag:NAME". None can "code"."""
    known: bool = False
    traits: Traits = Traits()
    target: Word | tuple[Word, ...] | None = None
    """What it acts on; several where one command updates several branches."""
    find_needs: Callable[[], tuple[tuple[str, str], ...]] = field(
        default=tuple, compare=False, repr=False
    )
    """Works out `needs`, which only a sandbox asks for."""
    contained: bool = False
    """It works with no more than its effects and its needs."""
    own: bool = False
    """It is the called module's own program, which `allow tool` lets the module run."""
    reveals: Word | None = None
    """Where it only stands for another command's printing of a variable: that variable's name."""

    @property
    def resolved(self) -> bool:
        return self.known

    @property
    def needs(self) -> tuple[tuple[str, str], ...]:
        """The paths that it must "read" or "write" in order to work at all."""
        return self.find_needs()

    def attributes(self) -> dict[str, object]:
        targets = self.target if isinstance(self.target, tuple) else filter(None, [self.target])
        plain = ("path", "entry", "subcommand", "known", "own", "guessed")
        return {name: getattr(self, name) for name in plain} | {
            "flags": {name: bool(values) for name, values in self.flags.items()},
            "operands": bool(self.operands if self.entry else self.words[1:]),
            "caveats": sorted(self.caveats),
            "traits": [name for name in Traits.__slots__ if getattr(self.traits, name)],
            "target": [each if isinstance(each, str) else None for each in targets],
        }

    def __str__(self) -> str:
        shown = self.subcommand if self.reveals is None else (str(self.reveals),)
        return " ".join(("run", self.subject or "(unknown)", *shown))
