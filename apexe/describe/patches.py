"""The files that a patch names."""

import re

from apexe.core.effects import PathKind

_HEADER = re.compile(r"^[ \t]*(?:---|\+\+\+|\*\*\*|Index:) +([^\t\n\r]+)", re.M)
_GIT_PAIR = re.compile(r"^[ \t]*diff --git (.+?)\r?$", re.M)
_GIT_MOVE = re.compile(r"^[ \t]*(?:rename|copy) (?:from|to|old|new) (.+?)\r?$", re.M)
_CONTEXT_RANGE = re.compile(r"\d+(,\d+)? (\*{4}|-{4})")
_MAX_BLANKS = 32
_AGENT_HEADER = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to):(.*)", re.I)


def diff_paths(text: str) -> list[tuple[str, bool]] | None:
    """Each path of a unified or context diff, and whether it has a prefix to strip."""
    named = [(path, False) for path in _GIT_MOVE.findall(text)]
    for header in _HEADER.findall(text):
        if not _CONTEXT_RANGE.fullmatch(header):
            # A space may be part of the name, or come before a date.
            whole = header.strip()
            starts = (whole.rsplit(None, count)[0] for count in range(7) if whole)
            named += [(each, True) for each in (whole, *starts, *whole.split()[:1])]
    for pair in _GIT_PAIR.findall(text):
        # Any blank may be the one between the two names.
        blanks = [found.start() for found in re.finditer(r"[ \t]", pair)]
        if len(blanks) > _MAX_BLANKS:
            return None
        named += [(half, True) for at in blanks for half in (pair[:at], pair[at + 1 :])]
    if not named or any(path.startswith('"') or "\0" in path for path, _ in named):
        return None
    return [each for each in dict.fromkeys(named) if each[0] != "/dev/null"]


def agent_patch_effects(text: str) -> list[tuple[PathKind, str]]:
    """The effects of a patch in the `*** Begin Patch` format that coding agents use."""
    effects: list[tuple[PathKind, str]] = []
    updated = None
    for line in text.split("\n"):
        if header := _AGENT_HEADER.match(line.strip()):
            verb, path = header[1].lower(), header[2].strip()
            if verb == "move to" and updated:
                effects.append(("delete", updated))
            elif verb == "update file":
                effects.append(("read", updated := path))
            effects.append(("delete" if verb == "delete file" else "write", path))
    return effects
