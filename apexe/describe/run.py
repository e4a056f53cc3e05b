"""One catalogued command while it is being described. Roles and languages work on this."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from apexe.catalog.model import Flag, Parameter, Role
from apexe.catalog.parser import Invocation
from apexe.core.effects import PathKind, Word
from apexe.describe import paths
from apexe.describe.filters import Filters, filters_of
from apexe.describe.network import contact
from apexe.describe.paths import Reach
from apexe.describe.scene import Scene, Setting
from apexe.describe.selectors import fits, select
from apexe.describe.variables import reveal
from apexe.describe.words import concat, is_many

# These make a call look more harmless, so they apply only where their condition is sure.
_REASSURING = ("include", "exclude", "glob", "depth", "skips", "prints", "is", "not", "about")


class Applied(NamedTuple):
    """A role that holds for this command line, with the values that it picks."""

    role: Role
    parameter: Parameter | None
    values: Sequence[Word]


class Launch(NamedTuple):
    """A command line that the run starts, or shell text with its positional arguments."""

    words: Sequence[Word]
    setting: Setting
    script: Word | None = None
    guessed: bool = False


class Run:
    def __init__(
        self, words: Sequence[Word], parsed: Invocation, setting: Setting, scene: Scene
    ) -> None:
        self.words = words
        self.setting = setting
        self.scene = scene
        self.guessed = not parsed.commands[0].stated
        self.traits = parsed.command.traits
        self.caveats: set[str] = set()
        self.runs_project = False
        self.runs_hooks = False
        """It starts code of the project on the side, which only a sandbox has to know."""
        self.own = False
        """It is a module's own program, and so has exactly the environment that we see."""
        self.env = dict(setting.assigned)
        self.target: Word | tuple[Word, ...] | None = None
        self.output: Word | None = None
        self.passes_output = True
        """What it launches prints on its behalf."""
        self.needs: Callable[[], Iterable[tuple[str, Word]]] = tuple
        """Gives the paths that it needs beside those that its entry states."""
        self.launches: list[Launch] = []
        self.read_as(parsed)

    def read_as(self, parsed: Invocation) -> None:
        self.parsed = parsed
        self.forget()
        self.flags = parsed.flags()
        slots = parsed.slots()
        self.operands = parsed.bound_operands(slots)
        self.surplus = len(parsed.operands) > sum(map(len, self.operands.values()))
        spilling: list[Word] = []
        for slot in slots if len(slots) > 1 else ():
            # A word that splits may fill the operands after its own.
            own = self.operands.get(slot.name, [])
            if spilling:
                self.operands[slot.name] = [*spilling, *own]
            if not slot.repeats:
                spilling = [*spilling, *filter(is_many, own)]

    def forget(self) -> None:
        """Work the roles out again, after a language has changed the arguments."""
        self._applied: list[Applied] | None = None

    def has(self, *names: str) -> bool:
        return not (self.flags.keys().isdisjoint(names) and self.operands.keys().isdisjoint(names))

    def values(self, name: str) -> Sequence[Word]:
        return self.flags.get(name) or self.operands.get(name, ())

    def last(self, name: str) -> Word | None:
        values = self.values(name)
        return values[-1] if values else None

    def imply(self, name: str) -> None:
        self.flags.setdefault(name, ())

    def mark(self, **traits: bool) -> None:
        self.traits = replace(self.traits, **traits)

    def unseen(self, parameter: Parameter | str | None = None) -> None:
        """It runs code that cannot be read here. An `allow` has to spell out the flag, if any."""
        name = parameter.name if isinstance(parameter, Flag) else parameter
        self.caveats.add(f"flag:{name}" if isinstance(name, str) else "code")

    def touch(self, kind: PathKind, word: Word, reach: Reach = paths.ONE) -> None:
        reach = replace(reach, guessed=True) if self.guessed else reach
        paths.touch(kind, word, self.setting, self.scene, reach)

    def contact(self, word: Word, method: Word | None = None) -> None:
        methods, ports = self.picked("method"), self.picked("port")
        for each in dict.fromkeys(methods) or (method,):
            contact(word, self.setting, self.scene, each, ports[-1] if ports else None)

    def reveal(self, names: Sequence[Word]) -> None:
        if self.own and not all(isinstance(name, str) for name in names):
            names = [*self.setting.env]
        reveal(names, self.scene)

    def launch(self, words: Sequence[Word], setting: Setting | None = None) -> None:
        if words:
            self.launches.append(Launch(words, setting or self.setting))

    def script(self, text: Word, arguments: Sequence[Word] = ()) -> None:
        self.launches.append(Launch(arguments, self.setting, text))

    def change_folder(self, word: Word) -> None:
        self.setting = replace(self.setting, cwd=self.resolved(word))

    def resolved(self, word: Word) -> str | None:
        return paths.resolved(word, self.setting, self.scene)

    def is_folder(self, word: Word) -> bool:
        return paths.is_folder(word, self.setting, self.scene)

    def holds(self, condition: str) -> bool | None:
        outcome: bool | None = True
        for part in condition.split("+"):
            name, equals, glob = part.partition("=")
            found: bool | None
            if name.startswith("/"):
                found = name[1:] in self.parsed.subcommand
            elif not equals:
                found = self.has(name)
            else:
                seen = {fits(glob, value) for value in self.values(name)}
                found = True if True in seen else None if None in seen else False
            if found is False:
                return False
            outcome = outcome and found
        return outcome

    def applies(self, role: Role) -> bool:
        if not (role.when or role.unless):
            return True
        when = {self.holds(each) for each in role.when} or {True}
        unless = {self.holds(each) for each in role.unless}
        if role.action in _REASSURING:
            return True in when and unless <= {False}
        return when != {False} and True not in unless

    def roles(self) -> Iterator[tuple[Role, Parameter | None, Sequence[Word]]]:
        """Every role of the command and of its given arguments, whether it applies or not."""
        parsed = self.parsed
        for command in parsed.commands:
            for role in command.roles:
                yield role, None, ()
        for flag, values in parsed.given:
            for role in flag.roles:
                yield role, flag, values
        for operand in parsed.command.operands:
            for role in operand.roles if operand.name in self.operands else ():
                yield role, operand, self.operands[operand.name]
        for command in parsed.commands:
            for each in command.defaulted:
                if not self.has(each.name) and (
                    command is parsed.command or isinstance(each, Flag)
                ):
                    defaults = (role for role in each.roles if "default" in role.options)
                    yield from ((role, each, [role.options["default"]]) for role in defaults)

    @property
    def applied(self) -> list[Applied]:
        if self._applied is None:
            self._applied = [
                Applied(role, parameter, select(role, values, self.scene))
                for role, parameter, values in self.roles()
                if self.applies(role)
            ]
        return self._applied

    def picked(self, action: str) -> list[Word]:
        return [
            value for each in self.applied if each.role.action == action for value in each.values
        ]

    @cached_property
    def filters(self) -> Filters:
        return filters_of((each.role, each.values) for each in self.applied)

    def reach(self, role: Role) -> Reach:
        options = role.options
        if not options:
            return paths.ONE
        tree = options.get("tree")
        if tree is None or (tree and all(self.holds(each) is False for each in tree.split("|"))):
            return Reach(nofollow="nofollow" in options, anything="anything" in options)
        follows = any(each.role.action == "follows" for each in self.applied)
        nofollow = "nofollow" in options and not follows
        return Reach(self.filters, follows, nofollow, "anything" in options, hint=self.hint())

    def hint(self) -> str:
        for flag in self.parsed.command.flags:
            for role in flag.roles:
                if role.action == "glob":
                    return f"add {flag.spellings[-1]} '!{{}}'"
                if role.action == "exclude" and "folders" not in role.options:
                    spelling = flag.spellings[-1]
                    return f"add {spelling}{'=' if spelling.startswith('--') else ' '}{{}}"
        return ""

    def under(self, role: Role, word: Word) -> Word:
        folder = self.last(role.options["under"]) if "under" in role.options else None
        if folder is None or (isinstance(word, str) and word.startswith("/")):
            return word
        return concat([folder, "/", word])
