"""Programs whose output matters, because another command may be given it."""

import os
import re
from dataclasses import replace

from apexe.core.effects import UNKNOWN, Unknown, Word
from apexe.describe import paths
from apexe.describe.filters import Filters, without_braces
from apexe.describe.run import Run
from apexe.describe.trees import Listing, Tree, listing, scan
from apexe.describe.words import (
    DIGITS,
    DIGITS_OR_NOTHING,
    PRINTED_NUMBER,
    alternatives,
    concat,
    is_many,
    is_number,
    joined,
    one_of,
    start_of,
    transform,
)


def echo(run: Run) -> None:
    text = joined(run.parsed.operands)
    # Whether a backslash is an escape depends on the shell.
    if not any("\\" in each for each in alternatives(text) or [start_of(text)]):
        run.output = text if run.has("n") or isinstance(text, Unknown) else f"{text}\n"


def printf(run: Run) -> None:
    template, *arguments = run.parsed.operands or [UNKNOWN]
    if run.has("v"):
        run.output = ""
        return
    if not isinstance(template, str) or re.search(r"%[^s]|\\[^n]", template):
        return
    if any(map(is_many, arguments)):
        return
    pieces = template.replace("\\n", "\n").split("%s")
    parts: list[Word] = []
    arguments.reverse()
    while not parts or (arguments and len(pieces) > 1):
        parts.append(pieces[0])
        for piece in pieces[1:]:
            parts += [arguments.pop() if arguments else "", piece]
    run.output = concat(parts)


def cat(run: Run) -> None:
    if not run.flags and run.parsed.operands in ([], ["-"]):
        run.output = run.setting.stdin


def basename(run: Run) -> None:
    if (
        run.parsed.operands
        and not run.flags
        and isinstance(suffix := [*run.parsed.operands, ""][1], str)
    ):
        path = paths.spelled_out(run.parsed.operands[0], run.scene)
        run.output = transform(
            path, lambda text: os.path.basename(text.rstrip("/")).removesuffix(suffix) or text
        )


def dirname(run: Run) -> None:
    if len(run.parsed.operands) == 1:
        path = paths.spelled_out(run.parsed.operands[0], run.scene)
        run.output = transform(path, lambda text: os.path.dirname(text.rstrip("/") or text) or ".")


def pwd(run: Run) -> None:
    cwd = run.setting.cwd
    run.output = cwd and (paths.resolve(cwd, run.scene) if run.has("P") else cwd)


def realpath(run: Run) -> None:
    resolves = run.parsed.command.name == "realpath" or run.has("canonicalize")
    if resolves and len(run.parsed.operands) == 1 and set(run.flags) <= {"canonicalize"}:
        run.output = run.resolved(run.parsed.operands[0])


def mktemp(run: Run) -> None:
    template = run.last("template") or "tmp.XXXXXXXXXX"
    folder = run.last("tmpdir") or run.last("p")
    if folder is None and (run.has("t", "tmpdir") or not run.has("template")):
        folder = run.setting.variable("TMPDIR") or run.scene.places.tmp
    made = concat([*([folder, "/"] if folder else []), template, run.last("suffix") or ""])
    path = paths.absolute(made, run.setting)
    # If it fails, it prints nothing, and `"$d/x"` is then a path from the root.
    works = path and str(template).endswith("XXX") and run.is_folder(os.path.dirname(path))
    run.output = Unknown(like=path) if works else UNKNOWN
    if not run.has("dry_run"):
        run.touch("write", run.output)
        if resolved := path and paths.resolve(path, run.scene):
            run.scene.made[resolved] = run.has("directory")


def seq(run: Run) -> None:
    bounds = run.parsed.operands
    if not run.flags and bounds and all(is_number(each) for each in bounds):
        run.output = PRINTED_NUMBER


def date(run: Run) -> None:
    template = run.last("format") or "+%c"
    if not isinstance(template, str) or re.search(r"%[-_0^#]?[Dxnt]", template):
        return
    sample = re.sub(r"%[-_0^#:]*\d*[A-Za-z]", DIGITS, template.removeprefix("+"))
    # The text around the fields is the caller's, and could hold a path of its own.
    if re.fullmatch(rf"{DIGITS}[\w:.-]*( {DIGITS}[\d:]*)*", sample):
        may_fail = set(run.flags) - {"utc"} or not template.startswith("+")
        run.output = Unknown(like=DIGITS_OR_NOTHING if may_fail else sample)


def mkdir(run: Run) -> None:
    for word in run.values("folder"):
        resolved = run.resolved(word)
        while resolved and not os.path.lexists(resolved):
            run.scene.made[resolved] = True
            resolved = os.path.dirname(resolved) if run.has("parents") else None


def ls(run: Run) -> None:
    if not set(run.flags) <= {"1", "t", "reverse", "S", "all", "almost_all", "directory"}:
        return
    names = []
    for word in run.parsed.operands or ["."]:
        if not isinstance(word, str):
            return
        names.append(word)
        if not run.has("directory") and run.is_folder(word):
            names[-1:] = [".", ".."] * run.has("all") + [f"{word}:"] * (
                len(run.parsed.operands) > 1
            )
            for entry in scan(paths.absolute(word, run.setting) or "", run.scene.budget):
                if entry is None:
                    return
                if run.has("all", "almost_all") or not entry.name.startswith("."):
                    names.append(entry.name)
    run.output = one_of(["", *names], many=True)


def search(run: Run) -> None:
    """grep, rg and their like print the names of the files that they search, if asked to."""
    if run.parsed.command.name == "rg":
        run.filters.ignore_files = (".rgignore", ".ignore")
        for glob in run.values("iglob"):
            run.filters.globs += _in_any_case(glob)
        # With input to read and no path, it searches that input.
        if run.setting.stdin is not None and not run.has("path", "files"):
            run.operands["path"] = ["-"]
            run.forget()
    if run.has("files_with_matches", "files_without_match", "files"):
        roots = run.values("path") or run.values("file") or ["."]
        run.output = found_in(run, [*roots], run.filters)


def _in_any_case(glob: Word) -> list[str]:
    if not isinstance(glob, str) or re.search(r"[\[\\]", glob):
        return ["*"]
    either_case = re.sub("[A-Za-z]", lambda found: f"[{found[0]}{found[0].swapcase()}]", glob)
    return without_braces(either_case)


def found_in(run: Run, roots: list[Word], filters: Filters) -> Word:
    if len(roots) == 1 and isinstance(roots[0], Listing):
        return replace(roots[0], many=False)
    follows = any(each.role.action == "follows" for each in run.applied)
    trees = []
    for root in roots:
        resolved = run.resolved(root)
        if not resolved or not isinstance(root, str) or root == "-":
            return UNKNOWN
        trees.append(
            Tree(root, filters.sieve(resolved, root), not os.path.isdir(resolved), follows)
        )
    return listing(run.setting.cwd, trees)


def ln(run: Run) -> None:
    """With one operand, the link is made in the current folder."""
    if len(run.parsed.operands) == 1 and not run.has("target_directory"):
        run.read_as(replace(run.parsed, operands=[*run.parsed.operands, "."]))
