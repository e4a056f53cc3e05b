"""Spells parts of a policy in the `.apx` syntax."""

import json
from collections.abc import Mapping
from typing import Any

from apexe.policy.syntax import Expression, Items, Name, Pairs, Scalar

_BINDING = {"or": 0, "and": 1, "not": 2}


def spell_options(options: Mapping[str, Any]) -> str:
    pairs = ", ".join(
        f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in options.items()
    )
    return pairs and f"({pairs})"


def spell_condition(part: Expression, context: int = 0) -> str:
    if isinstance(part, Name):
        return part.name
    if isinstance(part, Scalar):
        return part.spelled or json.dumps(part.value, ensure_ascii=False)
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
    return text if bare else json.dumps(text, ensure_ascii=False)
