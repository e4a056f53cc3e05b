"""Reads the `.apx` syntax, and the conditions that YAML holds as strings."""

import os
import re
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from apexe.core.errors import LoadError, Position, Source
from apexe.core.text import did_you_mean
from apexe.documents import CURLY_QUOTES
from apexe.policy import syntax
from apexe.policy.syntax import Expression, Operation, Scalar, Statement, Text

_Locate = Callable[[int, int], Position]
_locate: ContextVar[_Locate] = ContextVar("locate")

STARTS = (
    *("allow", "ask", "deny", "let", "open", "include"),
    *("default", "chain", "middleware", "map", "test"),
)
_RULE_CLAUSES = ("except", "when", "because")
_LINE_STARTS = (*STARTS, *_RULE_CLAUSES, "as", "required")
_INNER_WORDS = (*_RULE_CLAUSES, "as", "required", "given", "and", "or", "not", "in", "matches")
_ESCAPE = re.compile(r'\\(["\\nt]|u[0-9a-fA-F]{4})')
_CHARACTER_HINTS = {
    '"': "close the string on the same line",
    "'": "close the string on the same line",
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    "$": "a `let` is used by its bare name, and a path goes in quotes",
    "\xa0": "this is a no-break space; type a plain one",
    **dict.fromkeys(CURLY_QUOTES, "use straight quotes"),
    **dict.fromkeys("*~/.-", "put quotes around a pattern; a comment starts with #"),
}


def read_apx(source: Source) -> list[Statement]:
    statements: list[Statement] = _parse(
        source.text, "policy", lambda line, column: Position(source, line, column)
    )
    return statements


def read_condition(text: str, start: Position) -> Expression:
    """A condition whose text begins at `start`."""

    def locate(line: int, column: int) -> Position:
        return Position(start.source, start.line, start.column + (column - 1) * (line == 1))

    condition: Expression = _parse(text, "condition", locate)
    return condition


def _parse(text: str, start: str, locate: _Locate) -> Any:
    _locate.set(locate)
    try:
        return _parser().parse(text, start=start)
    except UnexpectedCharacters as error:
        unclosed = error.char in "\"'"
        message = "this string does not end" if unclosed else f"`{error.char}` cannot stand here"
        hint = _CHARACTER_HINTS.get(error.char, "")
        raise LoadError(message, locate(error.line, error.column), hint) from None
    except UnexpectedToken as error:
        raise _explain(error, text, start, locate) from None


@cache
def _parser() -> Lark:
    return Lark.open(
        os.path.join(os.path.dirname(__file__), "grammar.lark"),
        start=["policy", "condition"],
        parser="lalr",
        lexer="basic",
        transformer=_Statements(),
    )


def _explain(error: UnexpectedToken, text: str, start: str, locate: _Locate) -> LoadError:
    token, expected = error.token, set(error.accepts or error.expected)
    wanted = _wanted(expected, start)
    if token.type == "$END":
        position = locate(token.end_line or 1, token.end_column or 1)
        what = "file" if start == "policy" else "condition"
        return LoadError(f"the {what} ends too early", position, f"expected {wanted}")
    # A misspelt keyword reads as a name, so the parser stumbles only on a later word.
    words = re.finditer(r"\"[^\"]*\"|[\w.-]+", text.split("\n")[error.line - 1][: token.end_column])
    for index, word in enumerate(words):
        keywords: tuple[str, ...] = _RULE_CLAUSES if index or start != "policy" else _LINE_STARTS
        if word.start() == error.column - 1:
            keywords = (*keywords, *_INNER_WORDS)
        if word[0] not in (*STARTS, *_INNER_WORDS) and (
            hint := did_you_mean(word[0], keywords, 0.7)
        ):
            return LoadError(
                f"unknown word `{word[0]}`", locate(error.line, word.start() + 1), hint
            )
    hint = f"expected {wanted}"
    if token == "=" and "COMPARISON" in expected:
        hint = "compare with `==`"
    elif token.type == "STRING" and "COMMA" in expected:
        hint = "put a comma before it"
    elif token.type == "NAME" and "STRING" in expected:
        hint = "put quotes around it"
    return LoadError(f"`{token[:60]}` cannot stand here", _at(token), hint)


def _wanted(expected: set[str], start: str) -> str:
    if "$END" in expected:
        if start == "condition":
            return "`and`, `or` or a comparison"
        return f"a statement, which starts with one of: {', '.join(STARTS)}"
    if {"NAME", "STRING", "NUMBER"} <= expected:
        return "a value: a string, number, list or name"
    if {"NAME", "STRING", "LET"} <= expected:
        return "a key, followed by `:`"
    names = {"NAME": "a name", "STRING": "a string in quotes", "COMPARISON": "a comparison"}
    spelled = (
        names.get(each) or f"`{_parser().get_terminal(each).pattern.value}`" for each in expected
    )
    return " or ".join(sorted(spelled))


def _at(token: Token) -> Position:
    return _locate.get()(token.line or 1, token.column or 1)


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if code[0] == "u" else {"n": "\n", "t": "\t"}.get(code, code)


def _string(token: Token) -> str:
    """Any other backslash stays, so that a regular expression reads as it is written."""
    if token[0] == "'" or "\\" not in token:
        return token[1:-1]
    try:
        # As in JSON, two escapes may make one character.
        return (
            _ESCAPE.sub(_unescape, token[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16")
        )
    except UnicodeDecodeError:
        raise LoadError("this string escapes half a character", _at(token)) from None


def _text(token: Token) -> Text:
    return Text(_string(token) if token.type == "STRING" else str(token), _at(token))


@v_args(inline=True)
class _Statements(Transformer[Token, Any]):
    """One method for each rule of the grammar, given that rule's parts."""

    def policy(self, *statements: Statement) -> list[Statement]:
        return list(statements)

    def include(self, _: Token, file: Token) -> syntax.Include:
        return syntax.Include(_string(file), _at(file))

    def let(self, open: Token | None, name: Token, value: syntax.Value) -> syntax.Let:
        return syntax.Let(str(name), value, _at(name), open=bool(open))

    def extend(self, open: Token | None, name: Token, value: syntax.Value) -> syntax.Let:
        if open:
            raise LoadError("only a list's first `let` can be `open`", _at(open), "remove `open`")
        return syntax.Let(str(name), value, _at(name), extends=True)

    def default(self, keyword: Token, verdict: Token) -> syntax.Default:
        return syntax.Default(verdict.value, _at(keyword))

    def plugin(self, name: Token, reference: Token) -> syntax.Plugin:
        return syntax.Plugin(str(name), _text(reference), _at(name))

    def chain(self, keyword: Token, *stages: syntax.Stage) -> syntax.Chain:
        return syntax.Chain(stages, _at(keyword))

    def stage(self, required: Any, name: Token, options: Any, condition: Any) -> syntax.Stage:
        options = options or syntax.Pairs((), _at(name))
        return syntax.Stage(str(name), options, condition, bool(required), _at(name))

    def rule(self, verdict: Token, *parts: Any) -> syntax.Rule:
        effects, patterns, exceptions, condition, because = parts
        because = _string(because) if because else ""
        return syntax.Rule(
            verdict.value, effects, patterns, exceptions or (), condition, because, _at(verdict)
        )

    def effects(self, *names: Token) -> tuple[Text, ...]:
        return tuple(map(_text, names))

    def values(self, *values: syntax.Value) -> tuple[syntax.Value, ...]:
        return values

    def map(self, tool: Token, *entries: tuple[Text, syntax.Value]) -> syntax.Map:
        return syntax.Map(_string(tool), entries, _at(tool))

    def meaning(self, kind: Token, value: syntax.Value) -> tuple[Text, syntax.Value]:
        return _text(kind), value

    def test(self, name: Token, given: syntax.Pairs | None, *cases: syntax.Case) -> syntax.Test:
        return syntax.Test(_string(name), cases, _at(name), given)

    def case(self, verdict: Token, form: Token, subject: Token, *maps: Any) -> syntax.Case:
        args, caller = maps
        return syntax.Case(verdict.value, _text(form), _string(subject), args, caller, _at(verdict))

    def junction(self, *parts: Any) -> Any:
        return Operation(str(parts[1]), parts[::2], _at(parts[1])) if parts[1:] else parts[0]

    def negated(self, keyword: Token, operand: Expression) -> Operation:
        return Operation("not", (operand,), _at(keyword))

    def compared(self, left: Expression, operator: Token, right: Expression) -> Operation:
        return Operation(str(operator), (left, right), _at(operator))

    def not_in(self, left: Expression, no: Token, operator: Token, right: Expression) -> Operation:
        return Operation("not", (Operation("in", (left, right), _at(operator)),), _at(no))

    def string(self, token: Token) -> Scalar:
        return Scalar(_string(token), _at(token))

    def number(self, token: Token) -> Scalar:
        value = syntax.quantity(token)
        if value is None:
            hint = f"the units are: {', '.join(syntax.UNITS)}; other text goes in quotes"
            raise LoadError(f"`{token[:60]}` is not a number, duration or size", _at(token), hint)
        return Scalar(value, _at(token), str(token) if token[-1].isalpha() else "")

    def constant(self, token: Token) -> Scalar:
        return Scalar({"true": True, "false": False}.get(token), _at(token))

    def name(self, token: Token) -> syntax.Name:
        return syntax.Name(str(token), _at(token))

    def items(self, bracket: Token, *items: syntax.Value) -> syntax.Items:
        return syntax.Items(items, _at(bracket))

    def pairs(self, brace: Token, *pairs: tuple[Text, syntax.Value]) -> syntax.Pairs:
        return syntax.Pairs(pairs, _at(brace))

    def pair(self, key: Text, value: syntax.Value) -> tuple[Text, syntax.Value]:
        return key, value

    def key(self, token: Token) -> Text:
        return _text(token)
