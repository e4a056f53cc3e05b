"""Follows every path through a script, and describes each command that it could run."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from apexe.core.effects import UNKNOWN, Unknown, Word
from apexe.describe.command import describe_command
from apexe.describe.scene import Scene, Setting
from apexe.describe.shell import nodes
from apexe.describe.shell.assignments import assign, declare, hide, leave_function, restore
from apexe.describe.shell.builtins import BUILTINS, SPECIAL, Builtin, Outcome
from apexe.describe.shell.expander import Expander
from apexe.describe.shell.nodes import Assignment, Node, Parts
from apexe.describe.shell.parser import parse
from apexe.describe.shell.redirections import may_fail, redirect
from apexe.describe.shell.state import ARGUMENTS, State, Value, merge
from apexe.describe.variables import may_fetch_secret, may_print_arguments, withhold
from apexe.describe.words import (
    ANY_WORDS,
    NUMBER,
    PRINTED_NUMBER,
    is_many,
    joined,
    one_of,
)

_LOCALS = {"local", "declare", "typeset"}
_NUMERIC_TESTS = ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")
_MAX_UNROLLED = 200
_MAX_ROUNDS = 6
_SILENCED = nodes.Redirect(">", [nodes.Literal("/dev/null", False)], "2")


def describe_shell(
    text: Word, setting: Setting, scene: Scene, arguments: Sequence[Word] = ()
) -> Word:
    """Add the script's effects to the scene, and return what it prints. `arguments` start at $0."""
    variables: dict[str, Value] = {**setting.assigned, ARGUMENTS: tuple(arguments[1:])}
    if arguments:
        variables["0"] = arguments[0]
    if not arguments or is_many(arguments[0]):
        variables[ARGUMENTS] = tuple(arguments) or UNKNOWN
    evaluator = _Evaluator(setting, scene)
    state = State((setting.cwd,), variables, frozenset(setting.assigned))
    end = merge(*evaluator.script(text, state), *evaluator.jumps) or state
    output = evaluator.printed()
    evaluator.settle(end)
    return output


class _Evaluator:
    def __init__(self, setting: Setting, scene: Scene) -> None:
        self.env = setting.env
        self.scene = scene
        self.stdin = setting.stdin
        self.outputs: list[Word] = []
        self.jumps: list[State] = []
        """The states at each `break`, `continue`, `return` and `exit` so far."""
        self.aborts: list[State] = []
        self.uncalled: dict[nodes.Function, None] = {}
        self.traps: list[Word] = []

    def settle(self, end: State) -> None:
        """Traps run late, and a shell that lives on keeps its functions for later calls."""
        self.spring_traps(end)
        while self.uncalled:
            self.call(next(iter(self.uncalled)), [ANY_WORDS], end)

    def spring_traps(self, end: State) -> None:
        traps, self.traps = self.traps, []
        for trap in traps:
            self.script(trap, end)

    def printed(self) -> Word:
        outputs = [output for output in self.outputs if output != ""]
        return outputs[0] if len(outputs) == 1 else UNKNOWN if outputs else ""

    def script(self, text: Word, state: State) -> Outcome:
        budget = self.scene.budget
        if isinstance(text, Unknown) or not budget.spend("text", len(text)):
            return self.unreadable(None, state)
        return self.run(parse(text, budget.depth), state)

    def run(self, node: Node, state: State) -> Outcome:
        budget = self.scene.budget
        if budget.commands < 0:
            return state, state
        if budget.depth <= 0 or not budget.spend("commands", isinstance(node, nodes.Simple)):
            budget.exhausted = True
            return self.unreadable(None, state)
        if len(state.folders) > 1 and isinstance(node, _EXPANDING):
            outcomes = [self.run(node, replace(state, folders=(each,))) for each in state.folders]
            return merge(*(ok for ok, _ in outcomes)), merge(*(failed for _, failed in outcomes))
        nests = not isinstance(node, _FLAT)
        budget.depth -= nests
        try:
            return _HANDLERS[type(node)](self, node, state)
        finally:
            budget.depth += nests

    def after(self, node: Node, state: State) -> State | None:
        return merge(*self.run(node, state))

    def output_of(self, node: Node, state: State) -> Word:
        """What a subshell prints."""
        outer = self.outputs, self.jumps, self.aborts, self.stdin, self.traps
        self.outputs, self.jumps, self.aborts, self.traps = [], [], [], []
        self.scene.budget.depth -= 1
        outcome = self.run(node, state)
        if self.traps:
            self.spring_traps(merge(*outcome, *self.jumps, *self.aborts) or state)
        self.scene.budget.depth += 1
        output = self.printed()
        self.outputs, self.jumps, self.aborts, self.stdin, self.traps = outer
        return output

    def expander(self, state: State) -> Expander:
        return Expander(state, self.env, self.scene, self.output_of, self.aborts)

    def perhaps(self) -> None:
        """What is printed from here on may not be, or may be printed again."""
        self.outputs += [UNKNOWN, UNKNOWN]

    def unreadable(self, _: Any, state: State) -> Outcome:
        self.scene.run_unknown()
        self.perhaps()
        return state, state

    def sequence(self, node: nodes.Sequence, state: State) -> Outcome:
        outcome: Outcome = state, None
        ended = False
        for each in node.nodes:
            if isinstance(each, nodes.LineEnd):
                ended &= not self.aborts
                outcome = outcome[0], merge(outcome[1], *self.aborts)
                self.aborts.clear()
                continue
            # What follows an `exit` is judged all the same.
            reached = merge(*outcome)
            ended |= reached is None
            state = reached or state
            outcome = self.run(each, state)
        return (None, None) if ended else outcome

    def and_or(self, node: nodes.AndOr, state: State) -> Outcome:
        ok, failed = self.run(node.first, state)
        for operator, each in node.rest:
            entry = ok if operator == "&&" else failed
            if entry is not None and (failed if operator == "&&" else ok) is not None:
                self.perhaps()
            then = self.run(each, entry or merge(ok, failed) or state)
            if entry is None:
                self.perhaps()
            elif operator == "&&":
                ok, failed = then[0], merge(failed, then[1])
            else:
                ok, failed = merge(ok, then[0]), then[1]
        return ok, failed

    def pipeline(self, node: nodes.Pipeline, state: State) -> Outcome:
        *heads, last = node.nodes
        outer = self.stdin
        starts = []
        for each in heads:
            starts.append(len(self.scene.effects))
            self.stdin = self.output_of(each, state)
        starts.append(len(self.scene.effects))
        ok, failed = self.run(last, state)
        self.stdin = outer
        if heads and _is_plain(heads[0], state):
            spans = [*starts, len(self.scene.effects)]
            readers = []
            for each, (start, end) in zip(node.nodes[1:], pairwise(spans[1:]), strict=True):
                if isinstance(each, nodes.Simple):
                    readers.append(self.scene.effects[start:end])
                if not _is_plain(each, state):
                    break
            withhold(self.scene, slice(*spans[:2]), readers, self.env)
        if heads:
            # The last command runs in a subshell in bash, and in the shell itself in zsh.
            ok = failed = merge(state, ok, failed)
        return (failed, ok) if node.negated else (ok, failed)

    def subshell(self, node: nodes.Subshell, state: State) -> Outcome:
        self.outputs.append(self.output_of(node.body, state))
        return state, state

    def redirected(self, node: nodes.Redirected, state: State) -> Outcome:
        expander, outer = self.expander(state), self.stdin
        self.stdin, diverted = redirect(node.redirects, expander, self.stdin)
        expander.show(expander.used)
        if diverted:
            self.perhaps()
        ok, failed = self.run(node.body, expander.state)
        self.stdin = outer
        return ok, merge(failed, state) if any(map(may_fail, node.redirects)) else failed

    def conditional(self, node: nodes.If, state: State) -> Outcome:
        self.perhaps()
        ends = []
        for condition, body in node.branches:
            ok, failed = self.run(condition, state)
            ends.append(self.after(body, ok or state))
            state = failed or state
        end = merge(*ends, self.after(node.otherwise, state) if node.otherwise else state)
        return end, end

    def case(self, node: nodes.Case, state: State) -> Outcome:
        self.perhaps()
        expander = self.expander(state)
        for word in (node.subject, *(each for patterns, _ in node.arms for each in patterns)):
            expander.text(word)
        expander.trace()
        state = merge(state, expander.state) or state
        for _, body in node.arms:
            # An arm may fall through to the next.
            state = merge(state, self.after(body, state)) or state
        return state, state

    def round(self, body: Node, state: State) -> tuple[State | None, State | None]:
        """The state after one round of a loop, and that at any jump out of it."""
        start = len(self.jumps)
        end = self.after(body, state)
        jumped = merge(*self.jumps[start:])
        self.jumps[start:] = [jumped] if jumped else []
        return merge(end, jumped), jumped

    def repeat(self, body: Node, state: State, enter: Callable[[State], State]) -> Outcome:
        """Go round until nothing new can happen."""
        changes = self.scene.git_changes
        before = len(changes)
        for count in range(_MAX_ROUNDS):
            entered = enter(state)
            end, _jumped = self.round(body, entered)
            wider = merge(state, end, widen=True) or state
            settled = wider == state or enter(wider) == entered
            # What one round stages or commits, the next may print.
            if (settled and (count or len(changes) == before)) or self.scene.budget.commands < 0:
                return wider, wider
            state = wider
        return self.unreadable(None, state)

    def while_loop(self, node: nodes.While, state: State) -> Outcome:
        self.perhaps()
        return self.repeat(
            nodes.Sequence([node.condition, node.body, node.condition]), state, lambda each: each
        )

    def for_loop(self, node: nodes.For, state: State) -> Outcome:
        self.perhaps()
        expander = self.expander(state)
        arguments: Parts = [nodes.Parameter("@", quoted=True)]
        listed = [arguments] if node.words is None else node.words
        words = [field for word in listed for field in expander.fields(word)]
        expander.copy_to(node.name, expander.used)
        expander.trace()
        if len(words) > _MAX_UNROLLED and all(isinstance(word, str) for word in words):
            words = [one_of(map(str, words), many=True)]
        state, exits = expander.state, None
        for word in words or [Unknown(among=(), many=True)]:
            if isinstance(word, str):
                end, jumped = self.round(node.body, state.assign(node.name, word))
                exits = merge(exits, jumped)
            else:
                one = replace(word, many=False, prefix="" if word.many else word.prefix)
                one = NUMBER if one == PRINTED_NUMBER else one
                end, _ = self.repeat(node.body, state, partial(_bind, node.name, one))
            state = end or state
        end = merge(state, exits)
        return end, end

    def test(self, node: nodes.Test, state: State) -> Outcome:
        expander = self.expander(state)
        words = [expander.text(word) for word in node.words]
        for index, word in enumerate(words[:-1]):
            if word in _NUMERIC_TESTS:
                for side in (index - 1, index + 1):
                    expander.compute(words[side], node.words[side])
            elif word == "-v" and not re.fullmatch(r"\w+", str(words[index + 1])):
                self.scene.run_unknown()
        end = merge(state, expander.state) or state
        if "=~" in words:
            end = end.assign("BASH_REMATCH", UNKNOWN)
            expander.copy_to("BASH_REMATCH", expander.used)
        expander.trace()
        return end, end

    def compute(self, node: nodes.Compute, state: State) -> Outcome:
        expander = self.expander(state)
        expander.value(nodes.Arithmetic(node.parts))
        return expander.state, expander.state

    def define(self, node: nodes.Function, state: State) -> Outcome:
        self.uncalled[node] = None
        return replace(state, functions={**state.functions, node.name: (node,)}), None

    def call(self, function: nodes.Function, arguments: Sequence[Word], state: State) -> State:
        self.uncalled.pop(function, None)
        self.scene.budget.depth -= 1
        end = self.round(function.body, state.assign(ARGUMENTS, tuple(arguments)))[0] or state
        self.scene.budget.depth += 1
        if end.options == state.options and "local" not in end.options:
            return end.assign(ARGUMENTS, state.variables[ARGUMENTS])
        return leave_function(end, state)

    def simple(self, node: nodes.Simple, state: State) -> Outcome:
        expander = self.expander(state)
        if any(each.startswith(("readonly", "failglob")) for each in state.options):
            self.aborts.append(state)
        words: list[Word] = []
        for word in node.words:
            if isinstance(word, Assignment):
                words.append(word.name)
            else:
                words += expander.fields(word)
        expanded = expander.state
        if not _LOCALS.isdisjoint(words[:2]):
            expander.state = hide(expanded, words)
        for word in node.words:
            if isinstance(word, Assignment):
                declare(word, expander, state)
        stdin, diverted = redirect(node.redirects, expander, self.stdin)
        before = expander.state
        for assignment in node.assignments:
            start = len(self.scene.effects)
            assign(assignment, expander)
            replaces = not (words or assignment.appends or assignment.index is not None)
            if replaces and not may_fetch_secret(self.scene.effects[start:]):
                expander.state = expander.state.own(assignment.name)
        if not words:
            expander.show(expander.used)
            self.outputs += [UNKNOWN] * bool(node.redirects)
            return expander.state, expander.state
        passed = {each.name for each in node.assignments}
        outer, self.stdin = self.stdin, stdin
        if passed:
            expander.state = replace(expander.state, exported=expander.state.exported | passed)
        start, used = len(self.scene.effects), expander.used
        if words[0] in state.functions:
            expander.copy_to(ARGUMENTS, used)
        ok, failed = self.dispatch(words, expander)
        if used:
            expander.copy_to("_", used)
            if "xtrace" in state.options or may_print_arguments(self.scene.effects[start:]):
                expander.show(used)
        self.stdin = UNKNOWN if words == ["exec"] else outer
        if diverted:
            self.perhaps()
        if any(map(may_fail, node.redirects)):
            failed = merge(failed, before, expanded)
        if passed:
            ok, failed = (each and restore(each, before, passed, words[0]) for each in (ok, failed))
        return ok, failed

    def setting(self, state: State) -> Setting:
        everything = "allexport" in state.options
        assigned = {
            name: UNKNOWN if isinstance(value, tuple) else value
            for name, value in state.variables.items()
            if name in state.exported
            or name in self.env
            or (everything and name.isidentifier())
            or name in _ALWAYS_HEEDED
            if name != "OLDPWD"
        }
        return Setting(state.folders[0], self.env, assigned, self.stdin)

    def dispatch(self, words: list[Word], expander: Expander) -> Outcome:
        state, name = expander.state, words[0]
        definitions = state.functions.get(name, ()) if isinstance(name, str) else ()
        ends = [self.call(each, words[1:], state) for each in definitions if each]
        if ends and None not in definitions:
            end = merge(*ends)
            return end, end
        if f"alias {name}" in state.options:
            self.scene.run_unknown()
        ok, failed = self.command(words, expander)
        return (merge(ok, *ends), merge(failed, *ends)) if ends else (ok, failed)

    def command(self, words: list[Word], expander: Expander) -> Outcome:
        state = expander.state
        setting = self.setting(state)
        self.outputs.append(describe_command(words, setting, self.scene))
        while words[0] in ("command", "builtin") and words[1:] and words[1] not in ("-v", "-V"):
            words = [words[0], *words[2:]] if words[1] in ("-p", "--") else words[1:]
        name = words[0]
        if isinstance(name, Unknown):
            # It may be `cd`, a function or any other built-in.
            if any(each in (*BUILTINS, *state.functions, *SPECIAL) for each in name.among or ()):
                self.scene.run_unknown()
            return state, state
        if name in ("exit", "return", "break", "continue"):
            self.jumps.append(state)
            # Outside a loop or a function, the others only complain.
            return (None, None) if name == "exit" else (state, state)
        if name == "eval":
            self.scene.budget.depth -= 1
            outcome = self.script(joined(words[2:] if words[1:2] == ["--"] else words[1:]), state)
            self.scene.budget.depth += 1
            return outcome
        if name == "trap":
            self.trap([word for word in words[1:] if word not in ("--", "-p", "-l")], state)
        if name not in BUILTINS:
            return state, state
        builtin = Builtin(words, expander, setting)
        if name in ("local", "declare", "typeset"):
            builtin.state = state.switch_on("local")
        return BUILTINS[name](builtin) or (builtin.state, builtin.state)

    def trap(self, words: list[Word], state: State) -> None:
        if len(words) < 2 or words[0] in ("-", ""):
            return
        end = merge(*self.script(words[0], state))
        self.perhaps()
        self.traps.append(words[0])
        # Any other trap may run between two commands, and change what the second does.
        moves = end is not None and (end.folders, end.variables) != (state.folders, state.variables)
        if moves and any(signal not in ("EXIT", "0") for signal in words[1:]):
            self.scene.run_unknown()


def _bind(name: str, value: Word, state: State) -> State:
    return state.assign(name, value).own(name)


def _is_plain(node: Node, state: State) -> bool:
    """Whether it is one program, which prints only to standard output."""
    untraced = "xtrace" not in state.options and not state.functions
    return untraced and isinstance(node, nodes.Simple) and node.redirects in ([], [_SILENCED])


_ALWAYS_HEEDED = (
    "PATH",
    "HOME",
    "CDPATH",
    "GLOBIGNORE",
    "EXECIGNORE",
    "PS4",
    "BASH_CMDS",
    "BASH_ALIASES",
    "POSIXLY_CORRECT",
    "PROMPT_COMMAND",
)
_FLAT = (nodes.Simple, nodes.Sequence, nodes.AndOr, nodes.Pipeline)
_EXPANDING = (nodes.Simple, nodes.For, nodes.Redirected, nodes.Case, nodes.Test, nodes.Compute)
_HANDLERS: dict[type, Callable[[_Evaluator, Any, State], Outcome]] = {
    nodes.Simple: _Evaluator.simple,
    nodes.Sequence: _Evaluator.sequence,
    nodes.AndOr: _Evaluator.and_or,
    nodes.Pipeline: _Evaluator.pipeline,
    nodes.Subshell: _Evaluator.subshell,
    nodes.Redirected: _Evaluator.redirected,
    nodes.If: _Evaluator.conditional,
    nodes.Case: _Evaluator.case,
    nodes.While: _Evaluator.while_loop,
    nodes.For: _Evaluator.for_loop,
    nodes.Test: _Evaluator.test,
    nodes.Compute: _Evaluator.compute,
    nodes.Function: _Evaluator.define,
    nodes.Unreadable: _Evaluator.unreadable,
}
