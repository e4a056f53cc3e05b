"""The modifiers with which a role picks or changes the values that it acts on."""

import os
import re
from collections.abc import Sequence

from apexe.catalog.model import Role
from apexe.core.effects import UNKNOWN, Unknown, Word
from apexe.core.globs import matches
from apexe.describe import paths
from apexe.describe.scene import Scene
from apexe.describe.words import alternatives, is_many, one_of

_SELECTORS = ("split", "match", "skip", "after", "past", "upto", "value")


def select(role: Role, values: Sequence[Word], scene: Scene) -> Sequence[Word]:
    options = role.options
    if not options:
        return values
    if not values:
        values = [""] if "value" in options or "unknown" in options else []
    if "nth" in options:
        values = values[int(options["nth"]) - 1 :][:1]
    for name in _SELECTORS:
        if name in options:
            values = [
                out for value in values for out in _pick_word(name, options[name], value, scene)
            ]
    return [UNKNOWN] * bool(values) if "unknown" in options else values


def _pick_word(selector: str, argument: str, value: Word, scene: Scene) -> list[Word]:
    if selector == "value":
        if argument.startswith("~/"):
            argument = scene.places.home + argument[1:]
        if "{" not in argument:
            return [argument]
        value = paths.spelled_out(value, scene)
    texts = alternatives(value)
    if texts is None:
        assert isinstance(value, Unknown)
        return _pick_unknown(selector, argument, value)
    picked = [out for text in texts for out in _pick(selector, argument, text)]
    return [one_of(picked, is_many(value))] if picked and len(texts) > 1 else [*picked]


def fits(globs: str, value: Word) -> bool | None:
    if isinstance(value, str):
        return any(matches(glob, value) for glob in globs.split("|"))
    return None


def _pick(selector: str, argument: str, text: str) -> list[str]:
    match selector:
        case "split":
            return text.split(argument)
        case "match" | "skip":
            return [text] if fits(argument, text) == (selector == "match") else []
        case "after":
            return [text[len(argument) :]] if text.startswith(argument) else []
        case "past":
            return [text.partition(argument)[2]] if argument in text else []
        case "upto":
            return [text.partition(argument)[0]]
    parts = {
        "{}": text,
        "{name}": os.path.basename(text.rstrip("/")),
        "{stem}": os.path.splitext(text)[0],
        "{dir}": os.path.dirname(text) or ".",
    }
    return [re.sub(r"\{\w*\}", lambda found: parts.get(found[0], found[0]), argument)]


def _pick_unknown(selector: str, argument: str, word: Unknown) -> list[Word]:
    if word.like is not None:
        return [Unknown(like=each) for each in _pick(selector, argument, word.like)]
    if selector == "after" and not word.many:
        possible = argument.startswith(word.prefix) or word.prefix.startswith(argument)
        return [UNKNOWN] if possible else []
    if selector == "skip" and not word.many:
        settled = all(glob.endswith("*") for glob in argument.split("|"))
        return [] if settled and fits(argument, word.prefix) else [word]
    return [word if selector == "match" else UNKNOWN]
