"""jq and yq: a filter can read the environment."""

import os
import re
from collections.abc import Sequence

from apexe.core.effects import UNKNOWN, Word
from apexe.describe.run import Run
from apexe.describe.words import alternatives, stand_in

_VARIABLE = (
    r'(?:\$\s*ENV|(?<![\w.$"])(?:env|strenv|envsubst))\b(?![\w/.-]{0,99}\.ya?ml$)'
    r'(?:\.([A-Za-z_]\w*)|\.?\["(\w+)"\]|\((\w+)\))?'
)
_ANYWHERE = re.compile(rf"({_VARIABLE})")
_OUTSIDE_STRINGS = re.compile(rf'"[^"]*"|[{{,]\s*env\s*:|\{{[\w\s,]*\}}|({_VARIABLE})')


def jq(run: Run) -> None:
    _read(run, run.values("filter"))


def yq(run: Run) -> None:
    """Its first word is the filter, unless there is such a file."""
    words = [word for word in run.values("word") if word not in ("e", "eval", "ea", "eval-all")]
    _read(run, words)
    if words[1:] and isinstance(first := words[0], str) and re.fullmatch(r"(\.[\w-]+)+", first):
        path = run.resolved(first)
        if path and not (os.path.lexists(path) or path in run.scene.made):
            run.operands["word"] = words[1:]


def _read(run: Run, filters: Sequence[Word]) -> None:
    for word in filters:
        for text in alternatives(word) or [stand_in(word)]:
            if text is None:
                run.reveal([UNKNOWN])
                continue
            # After an escape or a comment, a quote need not start or end a string.
            pattern = _ANYWHERE if re.search(r"[\\#]", text) else _OUTSIDE_STRINGS
            uses = pattern.findall(text)
            run.reveal(["".join(names) or UNKNOWN for use, *names in uses if use])
