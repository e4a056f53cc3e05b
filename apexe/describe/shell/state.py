"""What is known about a shell at one point of a script."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from apexe.core.effects import UNKNOWN, Word
from apexe.describe.shell.nodes import Function
from apexe.describe.words import ANY_WORDS, NUMBER, PRINTED_NUMBER, either, is_number, number_like

Value = Word | tuple[Word, ...]
ARGUMENTS = "@"
_MAX_FOLDERS = 4


@dataclass(frozen=True, slots=True)
class State:
    folders: tuple[str | None, ...]
    """Each folder that the shell may be in. None is one that is not known."""
    variables: Mapping[str, Value] = field(default_factory=dict)
    """Those that the call has set. The positional arguments are an array under ARGUMENTS."""
    exported: frozenset[str] = frozenset()
    functions: Mapping[str, tuple[Function | None, ...]] = field(default_factory=dict)
    """What each name may be defined as. None is for no definition."""
    options: frozenset[str] = frozenset()
    """What may have been switched on with `shopt`, `set`, `alias` or `declare`."""

    def assign(self, name: str, value: Value) -> "State":
        if f"readonly {name}" in self.options:
            value = merge_values(self.variables.get(name), value)
        variables = {**self.variables, name: value}
        return State(self.folders, variables, self.exported, self.functions, self.options)

    def own(self, name: str) -> "State":
        """Note that the call has replaced whatever the environment had under this name."""
        unseen = name.isupper() and not isinstance(self.variables.get(name), str)
        return self.assign(f"own {name}", "") if unseen else self

    def owns(self, name: str) -> bool:
        return self.variables.get(f"own {name}") == ""

    def switch_on(self, *options: str) -> "State":
        return replace(self, options=self.options.union(options))


def merge(*states: State | None, widen: bool = False) -> State | None:
    """A state that covers all of these. With `widen`, one that a loop cannot keep changing."""
    merged = None
    for state in states:
        if state is not None and state is not merged:
            merged = state if merged is None else _merge(merged, state, widen)
    return merged


def _merge(one: State, other: State, widen: bool) -> State:
    folders = tuple(dict.fromkeys(one.folders + other.folders))
    if len(folders) > _MAX_FOLDERS or (widen and folders != one.folders):
        folders = tuple(dict.fromkeys((*folders[:1], None)))
    variables = one.variables
    if variables is not other.variables:
        variables = {
            name: merge_values(variables.get(name), other.variables.get(name), widen)
            for name in {*variables, *other.variables}
        }
    functions = one.functions
    if functions is not other.functions:
        functions = {
            name: tuple(
                dict.fromkeys(functions.get(name, (None,)) + other.functions.get(name, (None,)))
            )
            for name in {*functions, *other.functions}
        }
    return State(
        folders, variables, one.exported | other.exported, functions, one.options | other.options
    )


def merge_values(one: Value | None, other: Value | None, widen: bool = False) -> Value:
    if one is not None and one == other:
        return one
    if isinstance(one, tuple) or isinstance(other, tuple):
        return (ANY_WORDS,)
    if one is None or other is None:
        # A counter that may not have been set yet is still a number.
        given = one if other is None else other
        return PRINTED_NUMBER if given in (NUMBER, PRINTED_NUMBER) else UNKNOWN
    if widen and either(one, other) != one:
        return number_like(one, other) if is_number(one) and is_number(other) else UNKNOWN
    return either(one, other)
