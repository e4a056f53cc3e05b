"""tar: `-C` changes where the names after it start from, but not where the archive is."""

from dataclasses import replace

from apexe.catalog.model import Role
from apexe.catalog.parser import parse_argv
from apexe.core.effects import UNKNOWN, Word
from apexe.core.globs import is_glob
from apexe.describe.archives import unpack, write_members
from apexe.describe.filters import Filters
from apexe.describe.network import is_remote
from apexe.describe.run import Applied, Run
from apexe.describe.words import concat, start_of

_PACKS = Role("read", ("tree", "nofollow"))
_RENAMES = ("strip_components", "transform", "s", "one_top_level")


def describe(run: Run) -> None:
    archive = run.last("file") or "-"
    if is_remote(archive) and not run.has("force_local"):
        run.contact(archive)
        archive = "-"
    folders: list[Word] = ["."]
    for each in run.values("directory"):
        folders.append(each if start_of(each).startswith("/") else concat([folders[-1], "/", each]))
    if run.has("extract") and not run.has("to_stdout"):
        _extract(run, archive, folders)
        return
    packs = run.has("create", "append", "update", "concatenate", "delete")
    if archive != "-":
        run.touch("write" if packs else "read", archive)
    if packs or run.has("compare"):
        _pack(run, folders)


def _pack(run: Run, folders: list[Word]) -> None:
    words, outer = run.words[1:], run.setting
    whole = run.reach(_PACKS)
    seen = 0
    cuts = [n for n, word in enumerate(words) if str(word).startswith("-")]
    for cut in [*cuts[:64], len(words)]:
        # GNU tar applies a folder or a filter only to the names that follow it.
        before = Run(run.words, parse_argv(run.parsed.command, words[:cut]), outer, run.scene)
        run.change_folder(folders[len(before.values("directory"))])
        flat = before.has("no_recursion") and not before.has("recursion")
        for name in before.parsed.operands[seen:]:
            run.touch("read", name, replace(whole, tree=None if flat else _filters(before, name)))
            if run.has("remove_files"):
                run.touch("delete", name, replace(whole, tree=Filters()))
        seen, run.setting = len(before.parsed.operands), outer
    if len(cuts) > 64:
        run.touch("read", UNKNOWN)


def _filters(run: Run, name: Word) -> Filters:
    """A pattern matches a member's name as it is spelled, from any of its folders on."""
    filters = Filters()
    for _, glob in run.filters.names:
        if glob.endswith("/") or (run.has("no_wildcards") and is_glob(glob)):
            continue
        if not glob.startswith("./"):
            filters.names += [("paths", glob)] + [("all", glob)] * (glob[:1] != "/")
        elif f"{name}/".startswith("./"):
            filters.names.append(("paths", glob[2:]))
    return filters


def _extract(run: Run, archive: Word, folders: list[Word]) -> None:
    if run.has("absolute_names") or len(folders) > 2:
        run.touch("write", UNKNOWN)
    if run.has(*_RENAMES):
        run.touch("read", "" if archive == "-" else archive)
        write_members(run, folders[-1], None, unsettles=True)
    else:
        unpack(run, Applied(Role("unpack", ("under=directory",)), None, [archive]))


def zip(run: Run) -> None:
    """zip's `-x` and `-i` take every word up to the next flag, and match whole paths."""
    words: list[Word] = []
    listing = None
    for word in run.words[1:]:
        if str(word).startswith("-"):
            listing = word if word in ("-x", "--exclude", "-i", "--include") else None
            words += [] if listing else [word]
        else:
            words += [listing, word] if listing else [word]
    run.read_as(parse_argv(run.parsed.command, words))
    for pattern in (*run.values("exclude"), *run.values("include")):
        if start_of(pattern).startswith("@"):
            run.touch("read", str(pattern)[1:])
    run.filters.names = [("file paths", glob.removeprefix("./")) for _, glob in run.filters.names]
