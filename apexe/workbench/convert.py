"""One policy file in the other syntax."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import yaml

from apexe.core.errors import LoadError, Position, Source
from apexe.policy import syntax
from apexe.policy.loader import read_statements
from apexe.policy.printer import quoted
from apexe.policy.printer import spell_condition as spell
from apexe.policy.syntax import Items, Name, Pairs, Scalar, Statement, Value
from apexe.workbench.comments import with_comments


def converted(source: Source, to: str) -> str:
    """`to` is `apx` or `yaml`. Raises LoadError for what would mean something else there."""
    statements = read_statements(source)
    result = Source(f"converted.{to}", (as_yaml if to == "yaml" else as_apx)(statements))
    try:
        result = Source(result.name, with_comments(source, result))
        kept = Counter(map(spell, _leaves(read_statements(result))))
    except LoadError as error:
        message = f"{source.name} cannot be written as {to}: {error.message}"
        raise LoadError(message, error.position) from None
    for leaf in _leaves(statements):
        kept[spell(leaf)] -= 1
        if kept[spell(leaf)] < 0:
            raise LoadError(f"this would be read as another value in {to}", leaf.position)
    return result.text


def _leaves(part: Any) -> Iterator[Scalar | Name]:
    if isinstance(part, Scalar | Name):
        yield part
    elif isinstance(part, list | tuple) and not isinstance(part, Position):
        for each in part:
            yield from _leaves(each)


def as_apx(statements: Iterable[Statement]) -> str:
    return "".join(f"{_statement(each)}\n" for each in statements)


def _block(head: str, lines: Iterable[str]) -> str:
    return "\n".join((f"{head} {{", *(f"  {line}" for line in lines), "}"))


def _flat(values: Sequence[Value]) -> list[Value]:
    return [
        item
        for each in values
        for item in (each.items if isinstance(each, Items) and each.items else [each])
    ]


def _words(*parts: Any) -> str:
    return " ".join(filter(None, parts))


def _when(part: syntax.Rule | syntax.Stage) -> str | None:
    return f"when {spell(part.condition)}" if part.condition else None


def _statement(each: Statement) -> str:
    match each:
        case syntax.Include(file):
            return f"include {quoted(file)}"
        case syntax.Let(name, value):
            return f"{'open ' * each.open}let {name} {'+=' if each.extends else '='} {spell(value)}"
        case syntax.Default(verdict):
            return f"default {verdict}"
        case syntax.Plugin(name, reference):
            return f"middleware {name} = {quoted(reference.text)}"
        case syntax.Chain(stages):
            named = (
                stage.name + f"({spell(stage.options)[1:-1]})" * bool(stage.options.pairs)
                for stage in stages
            )
            return _block(
                "chain",
                (
                    _words("required" * stage.required, name, _when(stage))
                    for stage, name in zip(stages, named, strict=True)
                ),
            )
        case syntax.Rule(verdict, effects):
            patterns, exceptions = (
                ", ".join(map(spell, _flat(values or ())))
                for values in (each.patterns, each.exceptions)
            )
            kinds = ", ".join(effect.text for effect in effects)
            return _words(
                verdict,
                kinds,
                patterns,
                exceptions and f"except {exceptions}",
                _when(each),
                each.because and f"because {quoted(each.because)}",
            )
        case syntax.Map(tool, entries):
            return _block(
                f"map {quoted(tool)}", (f"{kind.text} {spell(value)}" for kind, value in entries)
            )
        case syntax.Test(name, cases):
            lines = (
                _words(
                    case.verdict,
                    case.form.text,
                    quoted(case.subject),
                    case.args and spell(case.args),
                    case.caller and f"as {spell(case.caller)}",
                )
                for case in cases
            )
            return _block(
                _words("test", quoted(name), each.given and f"given {spell(each.given)}"), lines
            )


def _data(value: Value | None) -> Any:
    if isinstance(value, Items):
        return [*map(_data, value.items)]
    if isinstance(value, Pairs):
        return {key.text: _data(item) for key, item in value.pairs}
    return f"${value.name}" if isinstance(value, Name) else value and (value.spelled or value.value)


def _present(**given: Any) -> dict[str, Any]:
    return {
        key.rstrip("_"): value for key, value in given.items() if value not in (None, "", False)
    }


def _one_or_all(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else items


def as_yaml(statements: Iterable[Statement]) -> str:
    data: dict[str, Any] = {}
    for each in statements:
        match each:
            case syntax.Include(file):
                data.setdefault("include", []).append(file)
            case syntax.Let(name, value, extends=True):
                added = _data(value)
                data.setdefault("extend", {}).setdefault(name, []).extend(
                    added if isinstance(added, list) else [added]
                )
            case syntax.Let(name, value):
                data.setdefault("open" if each.open else "let", {})[name] = _data(value)
            case syntax.Default(verdict):
                data["default"] = verdict
            case syntax.Plugin(name, reference):
                data.setdefault("middleware", {})[name] = reference.text
            case syntax.Chain(stages):
                data["chain"] = [*map(_stage, stages)]
            case syntax.Rule():
                data.setdefault("rules", []).append(_rule(each))
            case syntax.Map(tool, entries):
                meanings: dict[str, list[Any]] = {}
                data.setdefault("map", {})[tool] = meanings
                for kind, value in entries:
                    meanings.setdefault(kind.text, []).append(
                        value.name if isinstance(value, Name) else _data(value)
                    )
            case syntax.Test(name, cases):
                listed = [
                    {"expect": case.verdict, case.form.text: case.subject}
                    | _present(args=_data(case.args), as_=_data(case.caller))
                    for case in cases
                ]
                data.setdefault("tests", {})[name] = (
                    {"given": _data(each.given), "cases": listed} if each.given else listed
                )
    # With no folding, a comment can stand above any line.
    return yaml.safe_dump(
        data, sort_keys=False, allow_unicode=True, default_flow_style=None, width=2**30
    )


def _stage(stage: syntax.Stage) -> Any:
    more = _present(when=stage.condition and spell(stage.condition), required=stage.required)
    return {stage.name: _data(stage.options), **more} if more or stage.options.pairs else stage.name


def _rule(rule: syntax.Rule) -> dict[str, Any]:
    patterns, exceptions = (
        _one_or_all([*map(_data, values)]) if values else None
        for values in (rule.patterns, rule.exceptions)
    )
    clauses = _present(
        match=patterns,
        except_=exceptions,
        when=rule.condition and spell(rule.condition),
        because=rule.because,
    )
    return {rule.verdict: _one_or_all([effect.text for effect in rule.effects]), **clauses}
