"""What an assignment leaves in its variable, and for how long."""

from dataclasses import replace

from apexe.core.effects import UNKNOWN, Word
from apexe.describe.shell.builtins import BUILTINS, SPECIAL
from apexe.describe.shell.expander import Expander
from apexe.describe.shell.nodes import Assignment, Literal
from apexe.describe.shell.state import State, Value
from apexe.describe.words import ANY_WORDS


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
