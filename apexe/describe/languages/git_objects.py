"""Asks git for the names in its trees and commits, in ways that run nothing that is configured.

No question touches the work tree, whose comparison would run clean filters, and none asks for a
patch, which would run diff drivers.
"""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress

from apexe.core.paths import is_within
from apexe.describe.languages.repository import Repository

MAX_COMMITS = 500
_COST = 2500
"""Of starting git, in folder entries."""
_OPTIONS = ("--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=", "-c", "diff.relative=no")
_NAMES = ("-z", "--name-only", "--no-renames", "--no-ext-diff", "--no-textconv")
_ENVIRONMENT = {
    # A partial clone would fetch what it lacks, through a program that its settings name.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_TRACE2": "0",
    "GIT_TRACE2_EVENT": "0",
    "GIT_TRACE2_PERF": "0",
}


class OverBudget(Exception):
    pass


def _find_git(workspace: str) -> str | None:
    """A script is passed over: it may be a shim, which would judge the question and ask again."""
    for folder in (*os.defpath.split(":"), *os.get_exec_path()):
        if folder[:1] == "/" and not is_within(folder, workspace):
            git = shutil.which("git", path=folder)
            with suppress(OSError), open(git or os.devnull, "rb") as file:
                if git and file.read(2) != b"#!":
                    return git
    return None


def ask(
    repository: Repository, words: Sequence[str], folder: str | None = None, given: str = ""
) -> str | None:
    """What git prints. None if it fails."""
    scene = repository.run.scene
    budget, places = scene.budget, scene.places
    git = _find_git(places.workspace)
    if not (git and os.path.isfile(f"{repository.folder}/HEAD")):
        return None
    if not budget.spend("entries", _COST):
        raise OverBudget
    try:
        done = subprocess.run(
            [git, *_OPTIONS, *words],
            input=os.fsencode(given),
            capture_output=True,
            cwd=folder or repository.top,
            env={**_ENVIRONMENT, "HOME": places.home, "XDG_CONFIG_HOME": repository.config_home},
            timeout=budget.started + budget.seconds - time.monotonic(),
        )
    except subprocess.TimeoutExpired:
        raise OverBudget from None
    except (OSError, ValueError):
        return None
    return None if done.returncode else os.fsdecode(done.stdout)


def _names(output: str | None) -> list[str] | None:
    return None if output is None else [name for name in output.split("\0") if name]


def in_tree(repository: Repository, tree: str) -> list[str] | None:
    words = ["ls-tree", "-rz", "--name-only", "--full-tree", "--end-of-options", tree]
    return _names(ask(repository, words))


def staged(repository: Repository, commit: str) -> list[str] | None:
    """What differs between a commit and the index."""
    words = ["diff-index", "--cached", *_NAMES, "--end-of-options", commit, "--"]
    return _names(ask(repository, words))


def between(repository: Repository, commits: Sequence[str]) -> list[str] | None:
    options = ["-r", "-m", "--root", "--no-commit-id", *_NAMES]
    return _names(ask(repository, ["diff-tree", *options, "--end-of-options", *commits, "--"]))


def merge_base(repository: Repository, commits: Sequence[str]) -> str | None:
    output = ask(repository, ["merge-base", "--end-of-options", *commits])
    return output and output.strip()


def in_history(
    repository: Repository, options: Sequence[str], commits: Sequence[str], paths: Sequence[str]
) -> tuple[list[str], bool] | None:
    """What the commits of a `git log` change, and whether there were too many to look at all."""
    words = ["--literal-pathspecs"] * repository.run.has("literal_pathspecs")
    words += ["log", f"--max-count={MAX_COMMITS}", "--root", "-c", "--no-show-signature"]
    words += ["--format=tformat:/", *_NAMES, *options, "--end-of-options", *commits, "--", *paths]
    names = _names(ask(repository, words, repository.cwd))
    if names is None:
        return None
    files = dict.fromkeys(name.removeprefix("\n") for name in names if name != "/")
    return [*files], names.count("/") >= MAX_COMMITS


def lacks(repository: Repository, names: Sequence[str]) -> bool:
    """Whether git says that one of these names no object."""
    given = "".join(f"{each}\n" for each in names)
    return " missing\n" in (ask(repository, ["cat-file", "--batch-check"], given=given) or "")


def of_blobs(repository: Repository, objects: Sequence[str]) -> list[str]:
    """The files that have, or once had, the contents that these stand for."""
    asked = "".join(f"{each}^{{blob}}\n" for each in objects)
    lines = (ask(repository, ["cat-file", "--batch-check"], given=asked) or "").splitlines()
    blobs = {line.split()[0] for line in lines if line.split()[1:2] == ["blob"]}
    if not blobs:
        return []
    index = repository.index
    if held := {name: blob for name in index.files if (blob := index.blob(name)) in blobs}:
        blobs -= {*held.values()}
    options = ["--all", "--reflog", *(f"--find-object={each}" for each in blobs)]
    found = in_history(repository, options, [], []) if blobs else None
    return [*held, *(found[0] if found else ())]
