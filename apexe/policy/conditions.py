"""Conditions as closures. Each gives true, false, or None where it cannot be known yet."""

import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from apexe.core.call import Call
from apexe.core.effects import UNKNOWN, Effect, Unknown
from apexe.core.errors import LoadError
from apexe.policy.attributes import Getter, Several, getter
from apexe.policy.lets import plain
from apexe.policy.syntax import Expression, Name, Operation, Scalar, quantity

Condition = Callable[[Call, Effect | None], bool | None]

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TYPE_NAMES = {type(None): "null", bool: "a boolean", int: "a number", float: "a number"}
_FIXED_TYPES = {
    **dict.fromkeys(("caller.id", "tool", "surface", "target", "method"), "text"),
    **dict.fromkeys(("known", "readonly", "destructive", "idempotent"), "a boolean"),
    "open_world": "a boolean",
    "recursive": "a boolean",
    "caller.roles": "a list",
    "port": "a number",
}


class ConditionError(Exception):
    """Its text names types, and never a value."""


def attributes_in(part: Expression | None) -> Iterator[Name]:
    if isinstance(part, Name):
        yield part
    elif isinstance(part, Operation):
        for operand in part.operands:
            yield from attributes_in(operand)


def compile_condition(part: Expression) -> Condition:
    if not isinstance(part, Operation):
        if not isinstance(part, Name) and not isinstance(plain(part), bool):
            raise LoadError(
                "this is a value, not a condition", part.position, "compare it with `==`"
            )
        get = _value(part)
        return lambda call, effect: _truth(get(call, effect))
    if part.operator == "not":
        inner = compile_condition(part.operands[0])
        return lambda call, effect: None if (holds := inner(call, effect)) is None else not holds
    if part.operator in ("and", "or"):
        return _junction([*map(compile_condition, part.operands)], part.operator == "or")
    return _comparison(part)


def _truth(value: Any) -> bool | None:
    return None if isinstance(value, Unknown) else value is not None and value is not False


def _junction(parts: list[Condition], decisive: bool) -> Condition:
    def junction(call: Call, effect: Effect | None) -> bool | None:
        outcome: bool | None = not decisive
        for part in parts:
            holds = part(call, effect)
            if holds is decisive:
                return decisive
            if holds is None:
                outcome = None
        return outcome

    return junction


def _value(part: Expression) -> Getter:
    if isinstance(part, Name):
        return getter(part.name)
    if isinstance(part, Operation):
        inner = compile_condition(part)
        return lambda call, effect: UNKNOWN if (holds := inner(call, effect)) is None else holds
    constant = plain(part)
    return lambda call, effect: constant


def _comparison(part: Operation) -> Condition:
    _check_types(part)
    left, right = (_operand(each, part) for each in part.operands)
    compare = _matcher(part.operands[1]) if part.operator == "matches" else _COMPARE[part.operator]

    def over(one: Any, other: Any) -> bool | None:
        if isinstance(one, Several | Unknown):
            outcomes = {over(each, other) for each in _options(one)}
        elif isinstance(other, Several | Unknown):
            outcomes = {over(one, each) for each in _options(other)}
        else:
            return compare(one, other)
        return outcomes.pop() if len(outcomes) == 1 else None

    return lambda call, effect: over(left(call, effect), right(call, effect))


def _options(value: Several | Unknown) -> tuple[Any, ...]:
    return value if isinstance(value, Several) else value.among or ()


def _operand(operand: Expression, comparison: Operation) -> Getter:
    """A command line holds only text, which is read as a number where it meets one."""
    get = _value(operand)
    textual = isinstance(operand, Name) and operand.name.startswith(("flags.", "env."))
    if not (textual and "a number" in map(_fixed_type, comparison.operands)):
        return get

    def number(value: Any) -> Any:
        if isinstance(value, Several):
            return Several(map(number, value))
        amount = quantity(value) if isinstance(value, str) else None
        return value if amount is None else amount

    return lambda call, effect: number(get(call, effect))


def _type_name(value: Any) -> str:
    if isinstance(value, str | list | Mapping):
        return (
            "text" if isinstance(value, str) else "a list" if isinstance(value, list) else "a map"
        )
    return _TYPE_NAMES.get(type(value), type(value).__name__)


def _fixed_type(part: Expression) -> str | None:
    if isinstance(part, Name):
        return _FIXED_TYPES.get(part.name)
    return "a boolean" if isinstance(part, Operation) else _type_name(plain(part))


def _check_types(part: Operation) -> None:
    """Refuse a comparison whose outcome cannot be what its author meant."""
    left, right = map(_fixed_type, part.operands)
    if part.operator == "in":
        wrong = right in ("a number", "a boolean", "null") or (left, right) == ("a list", "text")
        wrong |= left == "a list" and isinstance(part.operands[0], Name)
    elif part.operator == "matches":
        wrong = left not in (None, "text")
    else:
        wrong = len({left, right} - {None, *(() if part.operator in _ORDERS else ("null",))}) > 1
    if wrong:
        hint = 'test for a role with `"NAME" in caller.roles`' if "a list" in (left, right) else ""
        message = f"`{part.operator}` cannot compare {left or 'a value'} with {right or 'a value'}"
        raise LoadError(message, part.position, hint)
    for name, value in (part.operands, part.operands[::-1]):
        if (
            isinstance(name, Name)
            and name.name == "method"
            and not isinstance(value, Name | Operation)
        ):
            spelled = str(plain(value) or "")
            if part.operator != "matches" and spelled != spelled.upper():
                raise LoadError("a method is in capitals", value.position, 'write "GET"')


def _equal(one: Any, other: Any) -> bool:
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _within(item: Any, whole: Any) -> bool:
    if whole is None or (item is None and not isinstance(whole, list)):
        return False
    if isinstance(whole, list):
        return item in whole if isinstance(item, str) else any(_equal(item, each) for each in whole)
    if isinstance(item, str) and isinstance(whole, str | Mapping):
        return item in whole
    raise ConditionError(f"`in` cannot look for {_type_name(item)} in {_type_name(whole)}")


def _ordering(symbol: str) -> Callable[[Any, Any], bool]:
    def compare(one: Any, other: Any) -> bool:
        left, right = _type_name(one), _type_name(other)
        if left != right or left not in ("a number", "text"):
            raise ConditionError(f"`{symbol}` cannot compare {left} with {right}")
        return bool(_ORDERS[symbol](one, other))

    return compare


_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "==": _equal,
    "!=": lambda one, other: not _equal(one, other),
    "in": _within,
    **{symbol: _ordering(symbol) for symbol in _ORDERS},
}


def _matcher(pattern: Expression) -> Callable[[Any, Any], bool]:
    import re2

    if not (isinstance(pattern, Scalar) and isinstance(pattern.value, str)):
        raise LoadError("`matches` takes a regular expression in quotes", pattern.position)
    options = re2.Options()
    # With `.` short of a line break, `.*secret.*` could be dodged by adding one.
    options.log_errors, options.dot_nl = False, True
    try:
        expression = re2.compile(pattern.value.encode(errors="replace"), options)
    except re2.error as error:
        problem = error.args[0].decode(errors="replace")
        hint = "RE2 has no lookaround and no backreferences; `.*` stands for any text"
        raise LoadError(f"bad regular expression: {problem}", pattern.position, hint) from None

    def matches(value: Any, _: Any) -> bool:
        if value is not None and not isinstance(value, str):
            raise ConditionError(f"`matches` takes text, not {_type_name(value)}")
        return value is not None and bool(expression.fullmatch(value.encode(errors="replace")))

    return matches
