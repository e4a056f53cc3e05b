"""git's pathspecs, and the files of the work tree that they name."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from apexe.core.effects import UNKNOWN, Word
from apexe.core.globs import is_glob, matcher
from apexe.describe.filters import Filters
from apexe.describe.languages.repository import Repository, folders_of
from apexe.describe.trees import Sieve, Tree, listing
from apexe.describe.words import alternatives

IN_REVISION = re.compile(r"(?::\d|(?:[^:{]|\{[^}]*\})*+):(?!/)(.*)", re.S)
"""`REVISION:PATH`, where a revision may have a colon between braces."""
_MAX_GLOBS = 64
_MAGIC = re.compile(r":(?:\(([^)]*)\)|([/!^]*):?)")


def _magic(text: str) -> tuple[set[str], str]:
    """The magic words of a pathspec, in their long form, and its pattern."""
    if not (found := _MAGIC.match(text)):
        return set(), text
    short = {"top" if sign == "/" else "exclude" for sign in found[2] or ""}
    return short.union(filter(None, (found[1] or "").split(","))), text[found.end() :]


def is_exclusion(word: Word) -> bool:
    return isinstance(word, str) and "exclude" in _magic(word)[0]


class Pathspecs:
    """Tells which paths from the repository's top are named. In doubt, a path is."""

    def __init__(self, repository: Repository, words: Sequence[Word], default: str = ":/") -> None:
        top, cwd = repository.top or "/", repository.cwd or "/"
        named: list[str] = []
        excluded: list[str] = []
        literal = repository.run.has("literal_pathspecs")
        for word in words if not all(map(is_exclusion, words)) else (*words, default):
            for text in alternatives(word) or (":/",):
                magic, pattern = _magic(text)
                base = top if "top" in magic else cwd
                path = os.path.relpath(os.path.join(base, pattern), top)
                # An absolute path may lead into the repository through a link, and the name of
                # the current folder is no pattern.
                understood = magic <= {"top", "exclude"} and not (
                    (literal and magic)
                    or path.startswith("..")
                    or "[:" in pattern
                    or (is_glob(pattern) and is_glob(base.removeprefix(top)))
                )
                if "exclude" not in magic or literal:
                    named.append(path if understood else ".")
                elif understood and isinstance(word, str) and path != ".":
                    # From the top, git takes a pattern as it is written.
                    tidy = f"{path}/" if pattern.endswith("/") else path
                    excluded.append(pattern if "top" in magic else tidy)
        self.named = _Patterns(named if named and _few_globs(named) else ["."])
        self.excluded = _Patterns(excluded if _few_globs(excluded) else [])

    def __contains__(self, path: str) -> bool:
        return path in self.named and path not in self.excluded

    def pick(self, paths: Iterable[str]) -> list[str]:
        everything = "." in self.named.plain and not self.excluded.plain
        return [*paths] if everything else [path for path in paths if path in self]

    def may_name_beneath(self, folder: str) -> bool:
        return bool(self.named.globs) or folder in self.named or folder in self.above_named

    @cached_property
    def above_named(self) -> set[str]:
        return folders_of(self.named.plain)


class _Patterns:
    def __init__(self, patterns: list[str]) -> None:
        self.plain = set(patterns)
        self.globs = [matcher(each) for each in self.plain if is_glob(each)]

    def __contains__(self, path: str) -> bool:
        if "." in self.plain or path in self.plain or any(fits(path) for fits in self.globs):
            return True
        while path := path.rpartition("/")[0]:
            if path in self.plain or f"{path}/" in self.plain:
                return True
        return False


def _few_globs(patterns: list[str]) -> bool:
    return sum(map(is_glob, patterns)) <= _MAX_GLOBS


def as_paths(repository: Repository, word: Word) -> Iterator[Word]:
    """A pathspec as the paths that a role can act on."""
    if not isinstance(word, str):
        yield word
    elif is_exclusion(word):
        return
    elif word.startswith(":/") and repository.top:
        yield from as_paths(repository, f"{repository.top}/{word[2:]}")
    elif word.startswith(":"):
        yield UNKNOWN
    elif is_glob(word) and not word.startswith(("/", "..")):
        yield known_files(repository, [word])
    else:
        yield word


def known_files(repository: Repository, words: Sequence[Word], others: bool = True) -> Word:
    """The files under the current folder that git tracks and, with `others`, does not ignore."""
    run, cwd = repository.run, repository.cwd
    if not cwd or not repository.top:
        return UNKNOWN
    with_ignored = run.has("ignored", "no_index") or (
        run.has("others") and not run.has("exclude_standard")
    )
    unignored = Filters(skips_ignored=not with_ignored).sieve(cwd, ".")
    pathspecs = Pathspecs(repository, words)
    start = "" if cwd == repository.top else f"{os.path.relpath(cwd, repository.top)}/"

    def sieve(path: str, entry: os.DirEntry[str]) -> tuple[bool, bool]:
        if entry.name == ".git":
            return False, False
        if not (repository.may_track(start + path) or (others and unignored(path, entry)[0])):
            return False, False
        return not entry.is_dir(follow_symlinks=False) and start + path in pathspecs, True

    return listing(run.setting.cwd, [Tree(".", sieve, with_root=False)])


def untracked_files(repository: Repository, words: Sequence[Word], ignored: bool) -> Word:
    if not repository.top:
        return UNKNOWN
    sieve = untracked_sieve(repository, Pathspecs(repository, words), ignored)
    return listing(repository.run.setting.cwd, [Tree(repository.top, sieve, with_root=False)])


def untracked_sieve(repository: Repository, pathspecs: Pathspecs, ignored: bool) -> Sieve:
    """For a walk from the repository's top. With `ignored`, what git ignores counts too."""
    filters = Filters(skips_ignored=not ignored, exclude_files=repository.exclude_files())
    unignored = filters.sieve(repository.top or "/", ".")

    def sieve(path: str, entry: os.DirEntry[str]) -> tuple[bool, bool]:
        if entry.name == ".git":
            return False, False
        if entry.is_dir(follow_symlinks=False):
            leads = pathspecs.may_name_beneath(path) and unignored(path, entry)[0]
            return False, leads and not os.path.lexists(f"{entry.path}/.git")
        new = path not in repository.index.files and path in pathspecs
        return new and unignored(path, entry)[0], False

    return sieve
