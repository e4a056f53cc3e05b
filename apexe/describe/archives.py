"""Unpacking and patching write the members that they list. With no list, they write anything."""

import os
from collections.abc import Iterable

from apexe.core.effects import UNKNOWN, PathEffect, Word
from apexe.describe import paths
from apexe.describe.patches import diff_paths
from apexe.describe.paths import Reach
from apexe.describe.run import Applied, Run

_MAX_BYTES = 64 * 2**20
_MAX_UNPACKED = 512 * 2**20


def unpack(run: Run, applied: Applied) -> None:
    options = applied.role.options
    for word in applied.values:
        if word != "-":
            run.touch("read", word)
        file = _settled_file(run, word)
        members = _members(run, file) if file else None
        if members and "flat" in options:
            members = [os.path.basename(member) for member in members]
        write_members(run, run.under(applied.role, "."), members, unsettles=True)


def patch(run: Run, applied: Applied) -> None:
    options = applied.role.options
    for word in applied.values:
        text = run.setting.stdin if word == "-" else None
        if word != "-":
            run.touch("read", word)
            if file := _settled_file(run, word):
                with open(file, errors="replace") as stream:
                    text = stream.read()
        named = diff_paths(text) if isinstance(text, str) else None
        strip = run.last(options["strip"]) if "strip" in options else None
        members = None
        if named is not None and (strip is None or str(strip).isdecimal()):
            # With no count, git drops one folder and patch drops them all.
            members = [
                "/".join(path.split("/")[count:]) if prefixed else path
                for path, prefixed in named
                for count in ([int(str(strip)[:9])] if strip else [1, -1])
            ]
        links = not isinstance(text, str) or "120000" in text
        for member in dict.fromkeys(members or ()):
            run.touch("read", run.under(applied.role, member))
        write_members(run, run.under(applied.role, "."), members, unsettles=links)


def write_members(run: Run, folder: Word, members: Iterable[str] | None, unsettles: bool) -> None:
    scene = run.scene
    if members is None:
        run.touch("write", folder, Reach(anything=True))
        paths.unsettle(folder, run.setting, scene)
        return
    root = run.resolved(folder)
    if not root:
        run.touch("write", UNKNOWN)
        return
    inside, tops = [], set()
    for member in dict.fromkeys(map(os.path.normpath, filter(None, members))):
        whole = os.path.join(root, member)
        top = os.path.join(root, member.partition("/")[0])
        # Only what is there already can lead elsewhere.
        if member.startswith(("/", "..")) or (
            os.path.lexists(top) and paths.resolve(whole, scene) != whole
        ):
            run.touch("write", whole)
        elif member != ".":
            inside.append(member)
            tops.add(whole if os.path.lexists(top) else top)
    scene.effects.append(PathEffect("write", root, recursive=True, entries=tuple(inside)))
    if unsettles:
        scene.unsettled |= tops


def _settled_file(run: Run, word: Word) -> str | None:
    """The file as it is now, if nothing earlier in the call may have changed it."""
    file = run.resolved(word) if isinstance(word, str) and word != "-" else None
    if not file or file in run.scene.made or not os.path.isfile(file):
        return None
    if any(not effect.resolved for effect in run.scene.effects if effect.kind in ("run", "write")):
        return None
    return file if os.access(file, os.R_OK) and os.path.getsize(file) <= _MAX_BYTES else None


def _members(run: Run, file: str) -> list[str] | None:
    """None if they cannot be listed, or if a link among them could lead the others astray."""
    import tarfile
    import zipfile

    budget, names = run.scene.budget, []
    try:
        if tarfile.is_tarfile(file):
            with tarfile.open(file, ignore_zeros=True) as tar:
                for member in tar:
                    astray = member.linkname.startswith("/") or ".." in member.linkname.split("/")
                    large = member.offset_data + member.size > _MAX_UNPACKED
                    if astray or large or not budget.spend("entries"):
                        return None
                    names.append(member.name)
            # A file can be both, and then it depends on who reads it.
            if not zipfile.is_zipfile(file):
                return names
        with zipfile.ZipFile(file) as archive:
            listed = archive.infolist()
        if any(each.external_attr >> 28 == 0o12 for each in listed):
            return None
        return (
            [*names, *(each.filename for each in listed)]
            if budget.spend("entries", len(listed))
            else None
        )
    except Exception:  # Each compression has errors of its own, and all mean the same here.
        return None
