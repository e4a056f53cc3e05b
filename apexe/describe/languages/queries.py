"""jq and yq: a filter can read the environment."""

import re

from apexe.core.effects import UNKNOWN
from apexe.describe.run import Run
from apexe.describe.words import alternatives, stand_in

_VARIABLE = (
    r"(?:\$\s*ENV|(?<![A-Za-z_.$])(?:env|strenv|envsubst))\b(?![\w/.-]*\.ya?ml$)"
    r'(?:\.([A-Za-z_]\w*)|\.?\["(\w+)"\]|\((\w+)\))?'
)
_ANYWHERE = re.compile(rf"({_VARIABLE})")
_OUTSIDE_STRINGS = re.compile(rf'"[^"]*"|[{{,]\s*env\s*:|({_VARIABLE})')


def describe(run: Run) -> None:
    for word in run.values("filter") or run.values("word"):
        for text in alternatives(word) or [stand_in(word)]:
            if text is None:
                run.reveal([UNKNOWN])
                continue
            # After an escape or a comment, a quote need not start or end a string.
            pattern = _ANYWHERE if re.search(r"[\\#]", text) else _OUTSIDE_STRINGS
            uses = pattern.findall(text)
            run.reveal(["".join(names) or UNKNOWN for use, *names in uses if use])
