"""Brace expansion: `a{b,c}` and `{1..9}`."""

import itertools
import re

from apexe.describe.scene import Budget
from apexe.describe.shell.nodes import Literal, Parameter, Part, Parts

_SYNTAX = re.compile(r"([{,}])")
_RANGE = re.compile(
    r"(-?\d{1,9})\.\.(-?\d{1,9})(?:\.\.-?(\d{1,9}))?|([a-z])\.\.([a-z])|([A-Z])\.\.([A-Z])"
)
_MAX_BRACES = 200

_Token = Part | str


class TooMany(Exception):
    """The words cannot be listed."""


def expand_braces(word: Parts, budget: Budget) -> list[Parts]:
    tokens: list[_Token] = []
    for part in word:
        if isinstance(part, Literal) and not part.quoted:
            pieces = filter(None, _SYNTAX.split(part.text))
            tokens += (
                each if each in "{,}" and len(each) == 1 else Literal(each, False)
                for each in pieces
            )
        else:
            tokens.append(part)
    if tokens.count("{") > _MAX_BRACES:
        raise TooMany
    expanded = _expand(tokens, budget)
    if expanded == [tokens]:
        return [word]
    # Braces expand first, so `$a{b,c}` names other variables than it seems to.
    for token, following in itertools.pairwise(tokens):
        opens = (isinstance(token, Parameter) and not (token.braced or token.quoted)) or (
            isinstance(token, Literal) and not token.quoted and token.text.endswith("$")
        )
        if opens and isinstance(following, str):
            raise TooMany
    return [_parts(each) for each in expanded]


def _parts(tokens: list[_Token]) -> Parts:
    parts: Parts = []
    for token in tokens:
        part = Literal(token, False) if isinstance(token, str) else token
        last = parts[-1] if parts else None
        if (
            isinstance(part, Literal)
            and isinstance(last, Literal)
            and not (part.quoted or last.quoted)
        ):
            parts[-1] = Literal(last.text + part.text, False)
        else:
            parts.append(part)
    return parts


def _expand(tokens: list[_Token], budget: Budget) -> list[list[_Token]]:
    for start in (index for index, token in enumerate(tokens) if token == "{"):
        level, cuts = 0, [start]
        for end in range(start, len(tokens)):
            level += (tokens[end] == "{") - (tokens[end] == "}")
            if tokens[end] == "," and level == 1:
                cuts.append(end)
            if level == 0:
                break
        else:
            continue
        if len(cuts) > 1:
            pieces = (tokens[a + 1 : b] for a, b in zip(cuts, [*cuts[1:], end], strict=True))
            choices = [each for piece in pieces for each in _expand(piece, budget)]
        elif (choices := _range(tokens[start + 1 : end], budget)) == []:
            # bash looks on for a later brace to close this one: `{a}b,c}`.
            rest = tokens[end + 1 :]
            if "," in rest and rest.count("}") > rest.count("{"):
                raise TooMany
            continue
        tails = _expand(tokens[end + 1 :], budget)
        if not budget.spend("words", len(choices) * len(tails)):
            raise TooMany
        return [[*tokens[:start], *choice, *tail] for choice in choices for tail in tails]
    return [tokens]


def _range(inside: list[_Token], budget: Budget) -> list[list[_Token]]:
    text = (
        inside[0].text
        if len(inside) == 1 and isinstance(inside[0], Literal) and not inside[0].quoted
        else ""
    )
    if not (found := _RANGE.fullmatch(text)):
        if re.fullmatch(r"[-+\w]+\.\.[-+\w.]+", text):
            raise TooMany
        return []
    numeric = found[1] is not None
    first, last = map(int, found.group(1, 2)) if numeric else map(ord, text.split(".."))
    step = (int(found[3] or 1) or 1) * (1 if last >= first else -1)
    values = range(first, last + (1 if step > 0 else -1), step)
    if len(values) > budget.words:
        budget.exhausted = True
        raise TooMany
    padded = numeric and any(re.match(r"-?0\d", each) for each in found.group(1, 2))
    width = max(map(len, found.group(1, 2))) if padded else 1
    return [[Literal(f"{value:0{width}}" if numeric else chr(value), False)] for value in values]
