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
_NAMED = re.compile(r"\^?\w{2,}=?(?:\.\*)?")
_GROUP = re.compile(r"(\^?)(\\?)\(([\w=]+(?:\2\|[\w=]+)*)\2\)(\w*=?)")
_PLAIN_SEARCH = {"ignore_case", "extended_regexp", "fixed_strings", "regexp", "word_regexp"}
_PLAIN_SEARCH |= {"line_number", "color"}
_NAMES_ONLY = {
    "sed": r"(?:-[eE]\0)?s/=\.\*\$?/[\w =<>*.\[\]()-]*/g?",
    "awk": r"-F\0?=\0\{ ?print \$1 ?\}",
    "grep": r"-E?oE?\0\^\[(?:\^=|(?:A-Z|a-z|0-9|_)+)\][*+]",
}
"""The arguments, between null characters, with which a filter drops each line's value."""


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


def may_fetch_secret(effects: Sequence[Effect]) -> bool:
    """As in `TOKEN=$(gh auth token)`, where the variable's name is the only sign of a secret."""
    return any(run.traits.open_world or not run.known for run in _runs(effects))


def _only_tests(run: RunEffect) -> bool:
    """Any other use of `test` may complain, and quote its operand."""
    if run.entry != "test" or run.subject not in ("test", "[") or len(run.operands) > 20:
        return run.entry in ("true", "false")
    shape = " ".join(
        word if isinstance(word, str) and [word] == word.split() else "x" for word in run.operands
    )
    check = r"(?:! )?(?:-[a-z] \S+|\S+ [=!]?= \S+|\S+)"
    return bool(re.fullmatch(rf"{check}(?: -[ao] {check})*(?: \])?", shape))


def withhold(
    scene: Scene, span: slice, readers: Sequence[Sequence[Effect]], env: Mapping[str, str]
) -> None:
    """Take back the variables that one command prints, and that get no further.

    `span` is where its effects are. `readers` has those of each command down the pipeline.
    """
    effects = scene.effects[span]
    sources = _runs(effects)
    if len(effects) < 2 or len(sources) != 1 or not _prints_quietly(sources[0]):
        return
    whole = sources[0].entry in ("env", "printenv") and not sources[0].operands
    passing = _passing(readers, env if whole and not scene.copies else None)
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


def _passing(
    readers: Sequence[Sequence[Effect]], env: Mapping[str, str] | None
) -> list[str] | None:
    """The variables that get through, if not all do. `env` is given if all of it is the input."""
    passing = None
    for runs in map(_runs, readers):
        if len(runs) != 1 or not (reader := runs[0]).known:
            break
        if _absorbs(reader):
            return []
        if env is None:
            break
        if _keeps_names_only(reader):
            # The later lines of a value pass for names.
            return [name for name, value in env.items() if "\n" in value]
        if texts := _searched_for(reader):
            if passing is None:
                fold = str.upper if "ignore_case" in reader.flags else str
                env = {
                    name: value
                    for name, value in env.items()
                    if any(fold(text) in fold(f"\n{name}={value}") for text in texts)
                }
                # The agent's shell may have more variables, so what it looks for counts as a name.
                passing = [*env, *(text.strip("\n=").upper() for text in texts)]
        elif reader.entry != "sort" or reader.flags.keys() - {"unique", "reverse"}:
            break
    return passing


def _absorbs(reader: RunEffect) -> bool:
    flags = reader.flags.keys()
    if reader.entry == "grep":
        return "patterns_from" not in flags and bool(flags & {"quiet", "count"})
    return reader.traits.open_world or (reader.entry == "wc" and "files0_from" not in flags)


def _keeps_names_only(reader: RunEffect) -> bool:
    if reader.entry == "cut":
        return reader.flags == {"delimiter": ("=",), "fields": ("1",)}
    words = reader.words[1:]
    script = _NAMES_ONLY.get(reader.entry or "")
    plain = [each for each in words if isinstance(each, str)]
    return bool(script and len(plain) == len(words) and re.fullmatch(script, "\0".join(plain)))


def _searched_for(reader: RunEffect) -> list[str]:
    """Texts of which each line that it prints has one. A line break stands for a line's start."""
    if reader.entry not in ("grep", "rg") or reader.flags.keys() - _PLAIN_SEARCH:
        return []
    pieces = []
    for pattern in map(str, reader.flags.get("regexp") or reader.operands[:1]):
        group = _GROUP.fullmatch(pattern)
        start, _, choices, end = group.groups() if group else ("", "", pattern, "")
        pieces += [start + each + end for each in re.split(r"\\?\|", choices)]
    if not all(map(_NAMED.fullmatch, pieces)):
        return []
    return [each.removesuffix(".*").replace("^", "\n") for each in pieces]
