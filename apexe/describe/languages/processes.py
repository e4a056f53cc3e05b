"""kill and ps: which processes they reach, and what they show of them."""

import re

from apexe.core.effects import UNKNOWN
from apexe.describe.run import Run
from apexe.describe.words import alternatives, stand_in

_SEARCHES = ("pgrep", "pidof", "ps", "lsof", "fuser")
_EVERYONE = {"-1", "0"}


def ps(run: Run) -> None:
    """BSD's `e`, and `-E` on macOS, add each process's environment. So does that column."""
    for before, word in zip(run.words, run.words[1:], strict=False):
        names_one = re.fullmatch(r"-\w*[uUCoOgGtp]|--(user|format|sort|pid|ppid)", str(before))
        shows = r".*\benviron\b.*" + ("" if names_one else r"|[A-Za-df-z]*e[A-Za-z]*|-[^\WE]*E\w*")
        texts = alternatives(word)
        if any(re.fullmatch(shows, text) for text in texts or ()) or (
            texts is None and not (names_one or stand_in(word))
        ):
            run.reveal([UNKNOWN])
    # procps falls back to BSD's letters when `-e` comes with `x`.
    if run.has("e") and run.has("x"):
        run.reveal([UNKNOWN])


def describe(run: Run) -> None:
    """`kill` is destructive unless it signals chosen processes."""
    words = run.words[1:]
    first = words[0] if words else None
    if first in ("-s", "-n", "--signal"):
        words = words[2:]
    elif isinstance(first, str) and first.startswith("-"):
        words = words[1:]
    searched = any(each.kind == "run" and each.subject in _SEARCHES for each in run.scene.effects)
    for texts in map(alternatives, words):
        sweeps = searched if texts is None else not _EVERYONE.isdisjoint(texts)
        if sweeps and first not in ("-0", "-l"):
            run.mark(destructive=True)
