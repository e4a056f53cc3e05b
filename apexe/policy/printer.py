"""Spells parts of a policy in the `.apx` syntax."""

import json
import re
from collections.abc import Mapping
from typing import Any

from apexe.policy.syntax import Expression, Items, Name, Pairs, Scalar

_BINDING = {"or": 0, "and": 1, "not": 2}
_ESCAPES = {r"\b": r"\u0008", r"\f": r"\u000c", r"\r": r"\u000d"}


def quoted(text: str) -> str:
    """JSON's string, without the three escapes that `.apx` lacks."""
    spelled = json.dumps(text, ensure_ascii=False)
    return re.sub(r"\\.", lambda found: _ESCAPES.get(found[0], found[0]), spelled)


def spell_options(options: Mapping[str, Any]) -> str:
    pairs = ", ".join(
        f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in options.items()
    )
    return pairs and f"({pairs})"


def spell_condition(part: Expression, context: int = 0) -> str:
    if isinstance(part, Name):
        return part.name
    if isinstance(part, Scalar):
        spell = quoted if isinstance(part.value, str) else json.dumps
        return part.spelled or spell(part.value)
    if isinstance(part, Items):
        return f"[{', '.join(map(spell_condition, part.items))}]"
    if isinstance(part, Pairs):
        pairs = (f"{_key(key.text)}: {spell_condition(value)}" for key, value in part.pairs)
        return f"{{{', '.join(pairs)}}}"
    binding = _BINDING.get(part.operator, 3)
    operands = [spell_condition(each, binding + 1) for each in part.operands]
    text = f"not {operands[0]}" if part.operator == "not" else f" {part.operator} ".join(operands)
    return f"({text})" if binding < context else text


def _key(text: str) -> str:
    bare = (
        text.isidentifier()
        and text.isascii()
        and text not in ("and", "or", "not", "true", "false", "null")
    )
    return text if bare else quoted(text)
