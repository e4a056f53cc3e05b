"""Joins a policy's files into one model. Nothing that an included file holds firm is loosened."""

import hashlib
import time
from collections.abc import Collection, Sequence
from typing import Any

from apexe.core.call import Caller
from apexe.core.decision import STRICTNESS, Verdict
from apexe.core.effects import USES
from apexe.core.errors import LoadError, Position
from apexe.core.text import did_you_mean
from apexe.policy import loader, model, syntax
from apexe.policy.lets import Lets, plain
from apexe.policy.loader import File
from apexe.policy.model import Policy, StageSpec
from apexe.policy.syntax import Expression, Name, Operation, Scalar, Text, Value

_FIXTURES: dict[str, Any] = {"files": (list, dict), "branch": str, "env": dict}


def load_policy(name: str, read: loader.Reader = loader.read_statements) -> Policy:
    """The policy that `--policy NAME` means."""
    started = time.time_ns()
    return link(loader.read_files(loader.locate(name), read))._replace(read_ns=started)


def link(files: Sequence[File]) -> Policy:
    linker = _Linker(files)
    for file in files:
        for statement in file.statements:
            linker.add(statement, file)
    digest = hashlib.sha256("\0".join(file.source.text for file in files).encode())
    managed = [file.sees for file in files if file.path == loader.MANAGED]
    return Policy(
        name=files[-1].source.name,
        files=tuple(file.path for file in files),
        digest=digest.hexdigest()[:16],
        default=max(linker.defaults, key=STRICTNESS.__getitem__, default="deny"),
        rules=tuple(linker.rules),
        chain=linker.chain,
        chain_position=linker.chain_position,
        plugins=linker.plugins,
        maps=tuple(linker.maps),
        tests=tuple(linker.tests),
        managed=any(not linker.tightening.isdisjoint(each) for each in managed),
    )


class _Linker:
    def __init__(self, files: Sequence[File]) -> None:
        self.main = files[-1]
        self.lets = Lets(files)
        self.defaults: list[Verdict] = []
        self.rules: list[model.Rule] = []
        self.chain: tuple[StageSpec, ...] | None = None
        self.chain_position: Position | None = None
        self.plugins: dict[str, model.Plugin] = {}
        self.maps: list[model.ToolMap] = []
        self.tests: list[model.PolicyTest] = []
        self.tightening: set[File] = set()
        self.seen: dict[tuple[str, File | None], Position] = {}

    def once(self, what: str, position: Position, within: File | None = None) -> None:
        first = self.seen.setdefault((what, within), position)
        if first is not position:
            raise LoadError(f"{what} is already given at {first}", position, "keep one")

    def add(self, statement: syntax.Statement, file: File) -> None:
        position = statement.position
        match statement:
            case syntax.Rule():
                self.rules.append(self.rule(statement, file))
                if statement.verdict != "allow":
                    self.tightening.add(file)
            case syntax.Default(verdict):
                self.once("`default`", position, file)
                self.defaults.append(verdict)
            case syntax.Plugin(name, reference):
                self.once(f"the middleware `{name}`", position)
                self.plugins[name] = model.Plugin(reference.text, file.folder, reference.position)
            case syntax.Chain(stages):
                self.once("`chain`", position, file)
                self.replace_chain([self.stage(each, file) for each in stages], position)
            case syntax.Map(tool, entries):
                self.once(f"a map for `{tool}`", position)
                meanings = tuple(_meaning(*entry) for entry in entries)
                self.maps.append(model.ToolMap(tool, meanings, position))
            case syntax.Test(name, cases):
                self.once(f"the test `{name}`", position, file)
                read = tuple(self.case(each, file) for each in cases)
                given = self.fixture(statement.given, file) if statement.given else {}
                self.tests.append(
                    model.PolicyTest(name, read, position, file is not self.main, given)
                )

    def condition(self, condition: Expression | None, file: File) -> Expression | None:
        return condition and self.lets.condition(condition, file)

    def rule(self, rule: syntax.Rule, file: File) -> model.Rule:
        if not rule.effects:
            raise LoadError("this rule names no effect", rule.position)
        return model.Rule(
            rule.verdict,
            tuple(_one_of(effect, model.EFFECTS, "effect") for effect in rule.effects),
            None if rule.patterns is None else self.lets.patterns(rule.patterns, file),
            self.lets.patterns(rule.exceptions, file),
            self.condition(rule.condition, file),
            rule.because,
            rule.position,
        )

    def stage(self, stage: syntax.Stage, file: File) -> StageSpec:
        return StageSpec(
            stage.name,
            plain(self.lets.resolve(stage.options, file)),
            self.condition(stage.condition, file),
            stage.required,
            stage.position,
            {key.text: key.position for key, _ in stage.options.pairs},
            file.folder,
        )

    def replace_chain(self, stages: list[StageSpec], position: Position) -> None:
        for kept in (each for each in self.chain or () if each.required):
            where = f"`{kept.name}`, which {kept.position} requires"
            named = [index for index, each in enumerate(stages) if each.name == kept.name]
            if not named:
                raise LoadError(f"this chain drops {where}", position, "add it as it stands there")
            for index in named:
                stage = stages[index]
                same_condition = _shape(stage.condition) == _shape(kept.condition)
                if same_condition and stage.options == kept.options:
                    stages[index] = stage._replace(required=True, folder=kept.folder)
                    break
            else:
                hint = "give it the options and the condition that it has there"
                raise LoadError(f"this chain changes {where}", stages[named[0]].position, hint)
        self.chain, self.chain_position = tuple(stages), position

    def fixture(self, pairs: syntax.Pairs, file: File) -> dict[str, Any]:
        given: dict[str, Any] = plain(self.lets.resolve(pairs, file))
        for key, value in pairs.pairs:
            data = given[_one_of(key, _FIXTURES, "fixture")]
            texts = (
                [*data, *(data.values() if isinstance(data, dict) else ())]
                if isinstance(data, list | dict)
                else [data]
            )
            if not isinstance(data, _FIXTURES[key.text]) or not all(
                isinstance(each, str) for each in texts
            ):
                hint = 'write {files: ["a"], branch: "main", env: {NAME: "text"}}'
                raise LoadError(f"`{key.text}` cannot have this value", value.position, hint)
            if key.text == "files" and any(
                not name or {"", "..", "."} & {*name.split("/")} or "\0" in name for name in data
            ):
                raise LoadError("a fixture's files are named from its workspace", value.position)
        return given

    def case(self, case: syntax.Case, file: File) -> model.Case:
        form = _one_of(case.form, model.CASE_FORMS, "kind of test")
        if case.args and form != "call":
            raise LoadError("only a `call` has arguments", case.args.position)
        if form == "use":
            _one_of(Text(case.subject, case.position), USES, "use")
        args = plain(self.lets.resolve(case.args, file)) if case.args else {}
        caller = Caller()
        if case.caller:
            for key, _ in case.caller.pairs:
                _one_of(key, ("id", "roles"), "key")
            try:
                caller = Caller.from_json(plain(self.lets.resolve(case.caller, file)))
            except ValueError as error:
                raise LoadError(str(error), case.caller.position) from None
        return model.Case(case.verdict, form, case.subject, args, caller, case.position)


def _one_of(word: Text, words: Collection[str], noun: str) -> str:
    if word.text not in words:
        hint = did_you_mean(word.text, words) or f"choose from: {', '.join(words)}"
        raise LoadError(f"unknown {noun} `{word.text}`", word.position, hint)
    return word.text


def _meaning(kind: Text, value: Value) -> tuple[str, str]:
    if _one_of(kind, model.MEANINGS, "meaning") == "use":
        if not isinstance(value, Scalar):
            raise LoadError("`use` takes a kind in quotes", value.position, 'write use "search"')
        return "use", _one_of(Text(str(value.value), value.position), USES, "use")
    if not (isinstance(value, Name) and value.name.startswith("args.")):
        hint = f"write `{kind.text} args.NAME`"
        raise LoadError(f"`{kind.text}` takes one of the tool's arguments", value.position, hint)
    return kind.text, value.name.removeprefix("args.")


def _shape(part: Expression | None) -> Any:
    """A condition without its positions."""
    if isinstance(part, Operation):
        return part.operator, *map(_shape, part.operands)
    return ("attribute", part.name) if isinstance(part, Name) else part and plain(part)
