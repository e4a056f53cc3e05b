"""Copying, moving and linking: what is read at the source is written at the destination."""

import os
from collections.abc import Iterator
from dataclasses import replace

from apexe.catalog.model import Role
from apexe.core.effects import PathEffect, Word
from apexe.describe import paths
from apexe.describe.filters import Filters
from apexe.describe.network import is_remote
from apexe.describe.paths import Reach
from apexe.describe.run import Run
from apexe.describe.words import alternatives, concat, is_many, stand_in, transform

TRANSFERS = ("copy", "move", "link")


def transfer(run: Run) -> None:
    sources = [
        (each.role, word)
        for each in run.applied
        if each.role.action in TRANSFERS
        for word in each.values
    ]
    targets = [
        (each.role, word)
        for each in run.applied
        if each.role.action == "destination"
        for word in each.values
    ]
    several = len(sources) > 1 or any(is_many(word) for _, word in sources)
    arrivals: list[Word] = []
    for role, source in sources:
        entries = None if "symbolic" in role.options else _leave(run, role, source)
        for place, target in targets:
            if "remote" in place.options and is_remote(target):
                run.contact(target)
            elif not (target == "-" and "stream" in place.options):
                for arrival, sure in _arrivals(run, role, source, place, target, several):
                    _arrive(run, role, source, place, arrival, entries if sure else None)
                    if role.action != "copy" or (entries is None and run.reach(role).tree):
                        arrivals.append(arrival)
    for arrival in arrivals:
        paths.unsettle(arrival, run.setting, run.scene)


def _leave(run: Run, role: Role, source: Word) -> tuple[str, ...] | None:
    """Describe the source's side. Returns what lies in it, if that is known."""
    reach = run.reach(role)
    if "remote" in role.options and is_remote(source):
        run.contact(source)
        return None if reach.tree else ()
    if role.action == "move":
        reach = Reach(Filters(), nofollow=True)
    start = len(run.scene.effects)
    run.touch("read", source, reach)
    read = [each for each in run.scene.effects[start:] if isinstance(each, PathEffect)]
    if role.action == "move":
        run.scene.effects += [replace(each, kind="delete") for each in read]
    elif role.action == "link":
        run.scene.effects += [replace(each, kind="write") for each in read]
    if not reach.tree:
        return ()
    if not all(each.resolved for each in read):
        return None
    return tuple(entry for each in read for entry in each.entries)


def _arrivals(
    run: Run, role: Role, source: Word, place: Role, target: Word, several: bool
) -> Iterator[tuple[Word, bool]]:
    """Where the source ends up, and whether that is its own name there and not only the folder."""
    options = place.options
    for each in alternatives(target) or [target]:
        spelled = stand_in(each) or ""
        inside = "exact" not in options and (
            "folder" in options
            or "parents" in options
            or several
            or spelled.endswith("/")
            or run.is_folder(each)
            or ("slash" in role.options and run.is_folder(source))
        )
        if not inside:
            yield each, True
            continue
        sources = paths.spelled_out(source, run.scene)
        names = alternatives(sources) or [stand_in(sources)]
        for name in names:
            if name is not None and "remote" in role.options and is_remote(name):
                name = None if "*" in name else name.rpartition(":")[2]
            if name is None:
                yield each, False
            elif "slash" in role.options and name.endswith("/"):
                yield each, True
            else:
                kept = name if "parents" in options else os.path.basename(name.rstrip("/"))
                yield concat([each, "/", "." if kept == ".." else kept]), True


def _arrive(
    run: Run, role: Role, source: Word, place: Role, arrival: Word, entries: tuple[str, ...] | None
) -> None:
    scene = run.scene
    if "symbolic" in role.options:
        folder = transform(arrival, lambda path: os.path.dirname(path) or ".")
        for each in alternatives(source) or [source]:
            anchored = (stand_in(each) or "").startswith("/")
            pointed = each if anchored else concat([folder, "/", each])
            run.touch("read", pointed)
            run.touch("write", pointed)
        entries = () if stand_in(source) or alternatives(source) else None
    if "prune" in place.options:
        run.touch("delete", concat([arrival, "/"]), Reach(run.filters))
    start = len(scene.effects)
    run.touch("write", arrival, Reach(nofollow=role.action != "copy", anything=entries is None))
    root = scene.effects[start] if entries and len(scene.effects) > start else None
    if not entries or not isinstance(root, PathEffect) or root.subject is None:
        return
    scene.effects[start] = replace(root, recursive=True, entries=entries)
    scene.made[root.subject] = True
    origin = paths.absolute(source, run.setting)
    exists = os.path.isdir(root.subject)
    for entry in entries if role.action == "copy" else ():
        path = f"{root.subject}/{entry}"
        if exists and os.path.islink(path):
            run.touch("write", path)
        if origin is None or os.path.islink(f"{origin}/{entry}"):
            scene.unsettled.add(path)
