"""From a word to the path that the kernel would reach, and to its effect."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from apexe.core.effects import UNKNOWN, PathEffect, PathKind, Word
from apexe.describe.filters import Filters
from apexe.describe.scene import Scene, Setting
from apexe.describe.trees import Listing, Tree, everything, walk
from apexe.describe.words import (
    DIGITS,
    DIGITS_OR_NOTHING,
    MAX_ALTERNATIVES,
    NAME_OR_NOTHING,
    alternatives,
    is_many,
    one_of,
)

PIPE = "/dev/fd/63"
"""What a process substitution turns into."""
KINDS: dict[str, tuple[PathKind, ...]] = {
    "read": ("read",),
    "write": ("write",),
    "edit": ("read", "write"),
    "delete": ("delete",),
}
"""The effects of each action on a path, in a catalog entry or a tool's map."""

_HARMLESS = {"/dev/null", "/dev/tty", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", PIPE}
_STREAMS = {
    "read": {"/dev/stdin", "/dev/fd/0", *_HARMLESS},
    "write": {"/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2", *_HARMLESS},
    "delete": set[str](),
}
# These lead somewhere else for the program than they do for us.
_PER_PROCESS = re.compile(r"/dev/(?:fd|std(?:in|out|err))|/proc/.*/(?:cwd|root|exe|fd|map_files)")
_FILLED = str.maketrans({DIGITS: "0", DIGITS_OR_NOTHING: "0", NAME_OR_NOTHING: "name"})
_EMPTIED = str.maketrans({DIGITS: "0", DIGITS_OR_NOTHING: "", NAME_OR_NOTHING: ""})
_AS_GLOB = str.maketrans(dict.fromkeys((DIGITS, DIGITS_OR_NOTHING, NAME_OR_NOTHING), "*"))
_AS_REGEX = str.maketrans({DIGITS: r"-?\d+", DIGITS_OR_NOTHING: r"-?\d*", NAME_OR_NOTHING: ""})
_UNFILTERED = Filters()
_MAX_LINKS = 40
_MAX_PATH = 4096


@dataclass(frozen=True, slots=True)
class Reach:
    """How far an action goes from the path that it is given."""

    tree: Filters | None = None
    follows: bool = False
    """Links inside the tree are followed."""
    nofollow: bool = False
    """The path itself is not followed if it is a link."""
    anything: bool = False
    guessed: bool = False
    hint: str = ""


ONE = Reach()


def absolute(word: Word, setting: Setting) -> str | None:
    path = word if isinstance(word, str) else word.like and word.like.translate(_FILLED)
    if path is None or path.startswith("/"):
        return path
    return setting.cwd and f"{setting.cwd.rstrip('/')}/{path}"


def normal(path: str) -> str:
    return f"/{os.path.normpath(path).lstrip('/')}"


def resolve(path: str, scene: Scene, follow: bool = True) -> str | None:
    """Like `realpath`, but None where the call itself, or who asks, changes the answer."""
    if len(path) > _MAX_PATH:
        return None
    reached, waiting, links = "", path.split("/")[::-1], 0
    while waiting:
        name = waiting.pop()
        if name == "..":
            reached = reached.rpartition("/")[0]
        elif name and name != ".":
            here = f"{reached}/{name}"
            if not (follow or waiting):
                return here
            if here in scene.unsettled:
                return None
            if here.startswith(("/proc/", "/dev/")):
                if _PER_PROCESS.fullmatch(here):
                    return None
                if here in ("/proc/self", "/proc/thread-self"):
                    reached = here
                    continue
            try:
                target = os.readlink(here)
            except OSError:
                reached = here
                continue
            except ValueError:
                return None
            if (links := links + 1) > _MAX_LINKS:
                return None
            waiting += target.split("/")[::-1]
            reached = "" if target.startswith("/") else reached
    return reached or "/"


def resolved(word: Word, setting: Setting, scene: Scene, follow: bool = True) -> str | None:
    path = absolute(word, setting)
    return path and resolve(path, scene, follow)


def is_folder(word: Word, setting: Setting, scene: Scene) -> bool:
    path = resolved(word, setting, scene)
    return bool(path and (scene.made.get(path) or os.path.isdir(path)))


def touch(kind: PathKind, word: Word, setting: Setting, scene: Scene, reach: Reach = ONE) -> None:
    """Add the effects of reading, writing or deleting what the word names."""
    if isinstance(word, Listing) and word.usable_in(setting.cwd):
        for tree in word.trees:
            _touch_listed(kind, tree, word.many, setting, scene, reach)
        return
    for each in _spellings(word, setting, scene):
        if each != "":
            _touch_path(kind, absolute(each, setting), scene, reach, str(each))


def _spellings(word: Word, setting: Setting, scene: Scene) -> Sequence[Word]:
    """What the word may name. With holes for numbers, that is one new name and all that fit now."""
    if isinstance(word, str) or word.like is None:
        return (word,) if (texts := alternatives(word)) is None else texts
    like, cwd = word.like, setting.cwd
    found = [like.translate(_FILLED), like.translate(_EMPTIED)]
    if (DIGITS in like or DIGITS_OR_NOTHING in like) and cwd and "\0" not in like:
        import glob

        fits = re.compile(re.escape(like).translate(_AS_REGEX)).fullmatch
        for path in glob.iglob(glob.escape(like).translate(_AS_GLOB), root_dir=cwd):
            if not scene.budget.spend("entries"):
                return [UNKNOWN]
            found += [path] if fits(path) else []
    return list(dict.fromkeys(found))


def _touch_path(
    kind: PathKind, path: str | None, scene: Scene, reach: Reach, spelled: str = "."
) -> None:
    if path in _STREAMS[kind]:
        return
    follow = not (reach.nofollow or kind == "delete")
    subject = path and resolve(path, scene, follow)
    if not path or not subject:
        scene.effects.append(PathEffect(kind, None, reach.guessed))
        return
    if subject in _STREAMS[kind]:
        return
    written = None if subject == path or subject == (path := normal(path)) else path
    entries: tuple[str, ...] = ()
    complete, links = True, []
    if reach.tree and os.path.isdir(subject) and (follow or not os.path.islink(subject)):
        sieve = everything if reach.tree == _UNFILTERED else reach.tree.sieve(subject, spelled)
        found = walk(subject, sieve, scene.budget, reach.follows)
        entries, complete = tuple(found.entries), found.complete
        links = found.links if reach.follows else []
    if reach.tree and kind == "read" and _holds_unsettled(subject, scene):
        complete = False
    unbounded = reach.anything or not complete
    recursive = bool(reach.tree or reach.anything)
    scene.effects.append(
        PathEffect(
            kind, subject, reach.guessed, None, written, recursive, entries, unbounded, reach.hint
        )
    )
    if kind == "write":
        scene.made.setdefault(subject, False)
    for link in links:
        inner = Reach(_UNFILTERED, guessed=reach.guessed)
        _touch_path(kind, f"{subject}/{link}", scene, inner)


def _holds_unsettled(folder: str, scene: Scene) -> bool:
    prefix = f"{folder.rstrip('/')}/"
    return any(path.startswith(prefix) for path in scene.unsettled)


def _touch_listed(
    kind: PathKind, tree: Tree, split: bool, setting: Setting, scene: Scene, reach: Reach
) -> None:
    path = absolute(tree.spelled, setting)
    root = path and resolve(path, scene)
    if not path or not root or not os.path.isdir(root) or (tree.with_root and reach.tree):
        _touch_path(kind, path, scene, reach)
        return
    found = walk(root, tree.sieve, scene.budget, tree.follows)
    unbounded = reach.anything or not found.complete or _holds_unsettled(root, scene)
    written = None if normal(path) == root else normal(path)
    entries = tuple(found.entries)
    # Folders that are deleted whole get effects of their own, and the tree around them stays.
    only_folders = kind == "delete" and reach.tree and found.entries == found.folders
    recursive = unbounded or not only_folders
    scene.effects.append(
        PathEffect(kind, root, reach.guessed, None, written, recursive, entries, unbounded)
    )
    beyond = found.links if tree.follows or not (reach.nofollow or kind == "delete") else []
    for entry in beyond:
        linked = replace(reach, tree=_UNFILTERED) if tree.follows else reach
        _touch_path(kind, f"{root}/{entry}{'/' * tree.follows}", scene, linked)
    outermost = "\0"
    for entry in sorted(found.folders) if reach.tree else ():
        if not entry.startswith(outermost):
            outermost = f"{entry}/"
            _touch_path(kind, f"{root}/{entry}", scene, reach)
    # A name with a space in it falls apart into several.
    for entry in entries if split else ():
        if len(pieces := f"{tree.spelled}/{entry}".split()) > 1:
            for piece in pieces:
                touch(kind, piece, setting, scene, reach)


def list_folder(word: Word, setting: Setting, scene: Scene, reach: Reach = ONE) -> None:
    """Listing reads a folder and not what is in it. For a file, it is no effect."""
    texts = _spellings(word, setting, scene)
    if isinstance(word, Listing) and word.usable_in(setting.cwd):
        texts = [tree.spelled for tree in word.trees]
    for each in texts:
        path = absolute(each, setting)
        subject = path and resolve(path, scene, not reach.nofollow)
        if not path or not subject:
            scene.effects.append(PathEffect("read", None, reach.guessed))
        elif os.path.isdir(subject) and not os.path.islink(subject):
            written = None if normal(path) == subject else normal(path)
            effect = PathEffect("read", subject, reach.guessed, None, written, bool(reach.tree))
            scene.effects.append(effect)
            if reach.tree and reach.follows:
                for link in walk(subject, everything, scene.budget).links:
                    list_folder(f"{subject}/{link}", setting, scene)


def spelled_out(word: Word, scene: Scene) -> Word:
    """A short listing as the paths themselves, so that a name can be built from each."""
    if not isinstance(word, Listing):
        return word
    paths: list[str] = []
    for tree in word.trees:
        root = resolve(os.path.join(word.beneath or "", tree.spelled), scene)
        found = walk(root, tree.sieve, scene.budget, tree.follows) if root else None
        if not found or not found.complete or len(paths) + len(found.entries) > MAX_ALTERNATIVES:
            return replace(UNKNOWN, many=word.many)
        paths += [tree.spelled] * tree.with_root
        paths += (os.path.join(tree.spelled, entry) for entry in found.entries)
    # With nothing there yet, the folder still says where the names would lie.
    return one_of(paths or (f"{tree.spelled}/_" for tree in word.trees), is_many(word))


def unsettle(word: Word, setting: Setting, scene: Scene) -> None:
    for each in alternatives(word) or (word,):
        if path := resolved(each, setting, scene, follow=False):
            scene.unsettled.add(path)
