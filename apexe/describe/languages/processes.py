"""kill: whether it signals chosen processes, or whatever happens to match."""

from apexe.describe.run import Run
from apexe.describe.words import alternatives

_SEARCHES = ("pgrep", "pidof", "ps", "lsof", "fuser")
_EVERYONE = {"-1", "0"}


def describe(run: Run) -> None:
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
