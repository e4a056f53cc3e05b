"""What an assignment leaves in its variable, and for how long."""

from dataclasses import replace

from apexe.core.effects import UNKNOWN, Word
from apexe.describe.shell.builtins import BUILTINS, SPECIAL
from apexe.describe.shell.expander import Expander
from apexe.describe.shell.nodes import Assignment, Literal
from apexe.describe.shell.state import ARGUMENTS, State, Value, merge_values
from apexe.describe.words import ANY_WORDS, start_of

_HIDDEN = "hidden "


def assign(assignment: Assignment, expander: Expander) -> None:
    value: Value
    outer, expander.used = expander.used, set()
    if assignment.items is None:
        value = expander.text(assignment.value, assigning=True)
    else:
        value = tuple(field for word in assignment.items for field in expander.fields(word))
        for first, *_ in assignment.items:
            if isinstance(first, Literal) and first.text.startswith("["):
                key, closed, _value = first.text.partition("]=")
                expander.compute(key if closed else UNKNOWN)
                value = (ANY_WORDS,)
    expander.copy_to(assignment.name, expander.used)
    expander.trace()
    expander.used = outer
    held = expander.lookup(assignment.name)
    if assignment.index is not None:
        expander.compute(expander.text(assignment.index), assignment.index)
        value = (ANY_WORDS,)
    elif isinstance(value, tuple):
        if assignment.appends:
            value = (*(held if isinstance(held, tuple) else (ANY_WORDS,)), *value)
    elif isinstance(held, tuple):
        value = (ANY_WORDS,)
    elif assignment.appends:
        value = expander.concat([held or "", value])
    if assignment.name in ("RANDOM", "SECONDS", "OPTIND", "HISTCMD", "SRANDOM"):
        expander.compute(UNKNOWN if isinstance(value, tuple) else value)
    expander.state = expander.state.assign(assignment.name, value)


def declare(assignment: Assignment, expander: Expander, before: State) -> None:
    """`export a=1 b=$a` expands all of its words before it assigns any."""
    assigned = expander.state
    expander.state = before
    assign(assignment, expander)
    value = expander.state.variables[assignment.name]
    braced = any(
        isinstance(each, Literal) and not each.quoted and "{" in each.text
        for each in assignment.value
    )
    expander.state = assigned.assign(assignment.name, UNKNOWN if braced else value)


def hide(state: State, words: list[Word]) -> State:
    """Keep the values that `local` covers, which are back when the function ends."""
    for word in words[1:]:
        name = start_of(word).partition("=")[0].rstrip("+")
        if (value := state.variables.get(name)) is not None:
            kept = state.variables.get(f"{_HIDDEN}{name}", value)
            state = state.assign(f"{_HIDDEN}{name}", merge_values(kept, value))
    return state


def leave_function(end: State, start: State) -> State:
    """Any of what it set may have been local to it."""
    variables = {
        name: value
        for name, value in start.variables.items()
        if name == ARGUMENTS or name.startswith(_HIDDEN)
    }
    for name, value in end.variables.items():
        if name != ARGUMENTS and not name.startswith(_HIDDEN):
            value = merge_values(end.variables.get(f"{_HIDDEN}{name}", value), value)
            variables[name] = merge_values(start.variables.get(name), value)
    return replace(end, variables=variables)


def restore(state: State, before: State, passed: set[str], command: Word) -> State:
    """Assignments in front of a command last only as long as it does."""
    variables = {name: value for name, value in state.variables.items() if name not in passed}
    variables |= {name: before.variables[name] for name in passed if name in before.variables}
    if (
        command in SPECIAL
        or command in state.functions
        or (command in BUILTINS and passed != {"IFS"})
    ):
        variables |= dict.fromkeys(passed, UNKNOWN)
    return replace(state, variables=variables, exported=state.exported - (passed - before.exported))
