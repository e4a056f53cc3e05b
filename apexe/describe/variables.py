"""Printing an environment variable, in whatever way, is judged as a run of `printenv NAME`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from apexe.core.effects import Effect, RunEffect, Traits, Word
from apexe.describe.scene import Scene
from apexe.describe.words import ANY_WORDS, alternatives

INHERITED = frozenset({"HOME", "USER", "LOGNAME", "TMPDIR", "PATH", "SHELL", "LANG"})
"""The agent's shell has these as we have them. Any other may differ, and so is unknown."""

ANY_NAME = "*"
"""Among a variable's origins, it stands for more than are worth listing."""

_TRAITS = Traits(readonly=True, idempotent=True)
_NAMED = re.compile(r"\^?(\w{2,}=?)")
_PLAIN_SEARCH = {
    "ignore_case",
    "extended_regexp",
    "fixed_strings",
    "regexp",
    "line_number",
    "color",
}


def reveal(names: Iterable[Word], scene: Scene) -> None:
    """An unknown name stands for any variable, and so for the whole environment."""
    if scene.budget.words < 0:
        names = [ANY_WORDS]
    waiting = [each for name in names for each in alternatives(name) or [ANY_WORDS]]
    found: dict[Word, None] = {}
    for name in waiting:
        if name not in found:
            found[name] = None
            waiting += sorted(scene.copies.get(str(name), ()))
    if ANY_NAME in found or not scene.budget.spend("words", len(waiting)):
        found = {ANY_WORDS: None}
    scene.effects += (
        RunEffect(
            "run",
            "printenv",
            guessed=True,
            words=("printenv", name),
            entry="printenv",
            operands=(name,),
            known=True,
            traits=_TRAITS,
            reveals=name,
        )
        for name in found
        if not isinstance(name, str) or (name not in INHERITED and name.isidentifier())
    )


def _runs(effects: Sequence[Effect]) -> list[RunEffect]:
    return [each for each in effects if isinstance(each, RunEffect) and each.reveals is None]


def may_print_arguments(effects: Sequence[Effect]) -> bool:
    """Given one command's effects. A client or the project's code takes a secret to use it."""
    runs = _runs(effects)
    if not runs or not all(
        inner.words[:1] and inner.words[0] in outer.words for outer, inner in pairwise(runs)
    ):
        return True
    last = runs[-1]
    return last.known and not (last.traits.open_world or _only_tests(last))


def _only_tests(run: RunEffect) -> bool:
    """Any other use of `test` may complain, and quote its operand."""
    if run.entry != "test" or run.subject not in ("test", "[") or len(run.operands) > 20:
        return run.entry in ("true", "false")
    shape = " ".join(
        word if isinstance(word, str) and [word] == word.split() else "x" for word in run.operands
    )
    check = r"(?:! )?(?:-[a-z] \S+|\S+ [=!]?= \S+|\S+)"
    return bool(re.fullmatch(rf"{check}(?: -[ao] {check})*(?: \])?", shape))


def withhold(scene: Scene, span: slice, reader: Sequence[Effect], env: Mapping[str, str]) -> None:
    """Take back the variables that one command prints, and that get no further.

    `span` is where its effects are. It prints into the command with the effects `reader`.
    """
    effects = scene.effects[span]
    if len(effects) < 2:
        return
    sources, readers = _runs(effects), _runs(reader)
    if not (len(sources) == len(readers) == 1 and readers[0].known and _prints_quietly(sources[0])):
        return
    whole = sources[0].entry in ("env", "printenv") and not sources[0].operands
    passing = _passing(readers[0], env if whole and not scene.copies else None)
    if passing is not None:
        # What comes before the run was shown in an error, while its words were expanded.
        ran = effects.index(sources[0])
        kept = (
            each
            for each in effects[ran:]
            if not isinstance(each, RunEffect) or each.reveals is None
        )
        scene.effects[span] = (*effects[:ran], *kept)
        reveal(passing, scene)


def _prints_quietly(run: RunEffect) -> bool:
    """It shows its values on standard output only, and never in an error."""
    if run.entry == "printf":
        return not run.flags and run.operands[:1] in (("%s",), ("%s\\n",))
    return run.entry in ("echo", "printenv") or (run.entry == "env" and not run.words[1:])


def _passing(reader: RunEffect, env: Mapping[str, str] | None) -> list[str] | None:
    """The variables that get through, if not all do. `env` is given if all of it is the input."""
    flags = reader.flags
    counts = reader.entry == "wc" and "files0_from" not in flags
    searches = reader.entry == "grep" and "patterns_from" not in flags
    if counts or reader.traits.open_world or (searches and flags.keys() & {"quiet", "count"}):
        return []
    if env is None:
        return None
    if reader.entry == "cut" and flags == {"delimiter": ("=",), "fields": ("1",)}:
        return [name for name, value in env.items() if "\n" in value]
    if not (searches and flags.keys() <= _PLAIN_SEARCH):
        return None
    patterns = flags.get("regexp") or reader.operands[:1]
    pieces = [piece for each in patterns for piece in re.split(r"\\?\|", str(each))]
    texts = [found[1].upper() for found in map(_NAMED.fullmatch, pieces) if found]
    if len(texts) < len(pieces):
        return None
    # The agent's shell may have more variables than we do, so what it looks for counts as a name.
    fitting = (name for name in env for text in texts if text in f"{name}={env[name]}".upper())
    return [*fitting, *(text.rstrip("=") for text in texts)]
