"""git: remotes, refspecs, pathspecs and settings."""

import os
import re
from collections.abc import Callable, Iterator, Sequence

from apexe.core.effects import UNKNOWN, PathKind, Unknown, Word
from apexe.core.globs import is_glob, matches
from apexe.core.paths import is_within
from apexe.describe import paths
from apexe.describe.filters import Filters
from apexe.describe.languages.repository import Repository
from apexe.describe.network import is_remote
from apexe.describe.paths import Reach
from apexe.describe.run import Run
from apexe.describe.trees import Tree, listing
from apexe.describe.words import PRINTED_NAME, alternatives, either, start_of, transform

_HARMLESS_SETTING = re.compile(
    r"(?:(?:user\.(?:name|email)|(?:color|advice|status|column|i18n)\.[\w.]+|init\.defaultbranch"
    r"|core\.(?:quotepath|autocrlf|abbrev|filemode|safecrlf|whitespace)|(?:commit|tag)\.gpgsign"
    r"|diff\.(?:renames|noprefix|algorithm|context)|log\.(?:date|decorate)|pull\.(?:rebase|ff)"
    r"|merge\.(?:ff|conflictstyle)|rebase\.auto(?:squash|stash)|gc\.auto)(?:=.*)?"
    r"|(?:core\.pager|pager\.\w+)=(?:cat|false)?|(?:core|sequence)\.editor=(?:true|:))",
    re.I | re.S,
)


def describe(run: Run) -> None:
    for flag, values in run.parsed.given:
        if flag.name == "setting" and not (
            values and isinstance(values[0], str) and _HARMLESS_SETTING.fullmatch(values[0])
        ):
            run.unseen(flag)
    repository = Repository(run)
    if repository.top and repository.folder:
        # Even a look at the work tree refreshes the index.
        run.needs += [
            ("read" if run.traits.readonly else "write", repository.top),
            ("write", repository.folder),
        ]
        run.needs.append(("write", os.path.dirname(str(repository.config_file))))
    if handler := _HANDLERS.get("".join(run.parsed.subcommand[:1])):
        handler(run, repository)
    if "path" in run.operands:
        run.operands["path"] = [
            each for word in run.operands["path"] for each in _pathspec(run, repository, word)
        ]
    if "revision" in run.operands:
        _revisions(run, repository)


def _pathspec(run: Run, repository: Repository, word: Word) -> Iterator[Word]:
    if not isinstance(word, str):
        yield word
    elif word.startswith(":/") and repository.top:
        yield from _pathspec(run, repository, f"{repository.top}/{word[2:]}")
    elif word.startswith(":"):
        if not word.startswith((":!", ":^", ":(exclude")):
            yield UNKNOWN
    elif is_glob(word) and not word.startswith(("/", "..")):
        yield _files(run, repository, [word])
    else:
        yield word


def _files(run: Run, repository: Repository, pathspecs: list[str]) -> Word:
    """The files that git knows or could be told about: all that it does not ignore."""
    cwd = run.setting.cwd and paths.resolve(run.setting.cwd, run.scene)
    if not cwd or not repository.top:
        return UNKNOWN
    with_ignored = run.has("ignored") or (run.has("others") and not run.has("exclude_standard"))
    unignored = Filters(skips_ignored=not with_ignored).sieve(cwd, ".")
    globs = [os.path.normpath(each) for each in pathspecs]
    start = os.path.relpath(cwd, repository.top)

    def sieve(path: str, entry: os.DirEntry[str]) -> tuple[bool, bool]:
        if entry.name == ".git":
            return False, False
        folder = entry.is_dir(follow_symlinks=False)
        tracked = os.path.normpath(f"{start}/{path}") + ("/" if folder else "\0")
        if not (unignored(path, entry)[0] or repository.may_track(tracked)):
            return False, False
        named = (glob == "." or matches(glob, path) or matches(f"{glob}/*", path) for glob in globs)
        return not folder and (not globs or any(named)), True

    return listing(run.setting.cwd, [Tree(".", sieve, with_root=False)])


def _untracked(run: Run, repository: Repository, pathspecs: Sequence[Word], ignored: bool) -> Word:
    """The files that the pathspecs name and git does not track. No pathspec names them all."""
    top = repository.top
    cwd = run.setting.cwd and paths.resolve(run.setting.cwd, run.scene)
    if not cwd or not top:
        return UNKNOWN
    named: list[str] = []
    excluded: list[str] = []
    for word in pathspecs:
        for text in alternatives(word) or (":/",):
            magic = re.match(r"(:[!^]|:\(exclude\))|:/|", text)
            assert magic
            base, rest = top if magic[0] == ":/" else cwd, text[magic.end() :]
            path = "." if rest.startswith(":") else os.path.relpath(os.path.join(base, rest), top)
            if not magic[1]:
                named.append(path)
            elif isinstance(word, str) and path != ".":
                excluded.append(path)
    filters = Filters(skips_ignored=not ignored, exclude_files=repository.exclude_files())
    unignored = filters.sieve(top, ".")

    def among(globs: list[str], path: str) -> bool:
        return any(
            glob in (".", path)
            or path.startswith(f"{glob}/")
            or (is_glob(glob) and (matches(glob, path) or matches(f"{glob}/*", path)))
            for glob in globs
        )

    def sieve(path: str, entry: os.DirEntry[str]) -> tuple[bool, bool]:
        if entry.name == ".git" or among(excluded, path) or not unignored(path, entry)[0]:
            return False, False
        chosen = not named or among(named, path)
        if not entry.is_dir(follow_symlinks=False):
            return chosen and path not in repository.tracked, False
        leads = chosen or any(is_glob(each) or each.startswith(f"{path}/") for each in named)
        return False, leads and not os.path.lexists(f"{entry.path}/.git")

    return listing(run.setting.cwd, [Tree(top, sieve, with_root=False)])


def _add(run: Run, repository: Repository) -> None:
    """What is staged can be printed, so forcing files in reads them."""
    if not run.has("force"):
        return
    words = run.values("path")
    broad = any(
        text.startswith(":") or paths.is_folder(text, run.setting, run.scene) or is_glob(text)
        for word in words
        for text in alternatives(word) or ()
    )
    if (broad or (run.has("all") and not words)) and not run.has("update", "dry_run", "patch"):
        files = _untracked(run, repository, words, ignored=True)
        run.touch("read", files, Reach(nofollow=True))


def _stash(run: Run, repository: Repository) -> None:
    verb = "".join(run.parsed.subcommand[1:])
    if verb in ("", "push", "save") and run.has("include_untracked", "all"):
        words = [] if verb == "save" else run.parsed.operands
        files = _untracked(run, repository, words, run.has("all"))
        run.touch("read", files, Reach(nofollow=True))
        run.touch("delete", files)


def _revisions(run: Run, repository: Repository) -> None:
    """Operands that are each a revision, `REVISION:PATH` or a path."""
    words, separator = run.operands["revision"], run.parsed.separator
    kind: PathKind = "write" if run.parsed.subcommand == ("checkout",) else "read"
    first = len(run.parsed.operands) - len(words)
    for index, word in enumerate(words, first):
        is_path = separator is not None and index >= separator
        if isinstance(word, Unknown):
            if is_path or not (word.like or separator is not None):
                run.touch(kind, word, Reach(guessed=not is_path))
        elif is_path or os.path.lexists(paths.absolute(word, run.setting) or ""):
            whole = (
                Reach(Filters())
                if run.has("no_index") or _outside(run, repository, word)
                else Reach(nofollow=True)
            )
            for each in _pathspec(run, repository, word):
                run.touch(kind, each, whole)
            if kind == "write":
                run.mark(destructive=True)
        elif inside := re.match(r"(?::\d)?[^:]*:([^/].*)", word):
            base = "." if inside[1].startswith(("./", "../")) else repository.top or "."
            run.touch("read", f"{base}/{inside[1]}", Reach(nofollow=True))
        elif kind == "read" and separator is None:
            # It may name a file that only the history still has.
            for each in _pathspec(run, repository, word) if is_glob(word) else [word]:
                run.touch(kind, each, Reach(guessed=True, nofollow=True))


def _outside(run: Run, repository: Repository, word: str) -> bool:
    """Given a path outside the repository, `git diff` compares the files themselves."""
    path = paths.absolute(word, run.setting)
    resolved = path and paths.resolve(path, run.scene)
    return not (resolved and repository.top and is_within(resolved, repository.top))


def _reach_remote(run: Run, repository: Repository, remote: Word, pushing: bool = False) -> None:
    for name in alternatives(remote) or [remote]:
        for address in repository.addresses(name, pushing):
            if isinstance(address, str) and re.match(r"[\w+.-]+::", address):
                run.unseen()
            elif isinstance(address, Unknown) or is_remote(address):
                run.contact(address)
            elif address != name:
                continue  # A configured remote on this machine is git's own business.
            elif "/" in address or paths.is_folder(address, run.setting, run.scene):
                run.touch("write" if pushing else "read", address)


def _default_remote(repository: Repository, pushing: bool) -> Word:
    def of(branch: str) -> str:
        keys = (f"branch.{branch}.pushremote", "remote.pushdefault") if pushing else ()
        return repository.get(*keys, f"branch.{branch}.remote") or "origin"

    named = alternatives(repository.branch)
    return transform(repository.branch, of) if named else _any_remote(repository)


def _any_remote(repository: Repository) -> Word:
    return Unknown(among=tuple(repository.remotes())) if repository.settings else UNKNOWN


def _fetch(run: Run, repository: Repository) -> None:
    remotes: list[Word] = [run.last("repository") or _default_remote(repository, False)]
    if run.has("all"):
        remotes = [_any_remote(repository)]
    for remote in (*remotes, *(run.values("refspec") if run.has("multiple") else ())):
        _reach_remote(run, repository, remote)
    if any(start_of(each).startswith("+") for each in run.values("refspec")):
        run.imply("force")


def _push(run: Run, repository: Repository) -> None:
    remote = run.last("repository") or run.last("repo") or _default_remote(repository, True)
    _reach_remote(run, repository, remote, pushing=True)
    refspecs = [*run.values("refspec")] or [*repository.values(f"remote.{remote}.push")]
    if repository.get(f"remote.{remote}.mirror") == "true":
        run.imply("mirror")
        run.imply("force")
    style = repository.get("push.default")
    targets: list[Word] = []
    for refspec in refspecs or ([] if run.has("tags") else ["HEAD"]):
        for text in alternatives(refspec) or [None]:
            start = start_of(refspec) if text is None else text
            if start.startswith("+"):
                run.imply("force")
            if start.lstrip("+").startswith(":") and start.lstrip("+") != ":":
                run.imply("delete")
            targets += [UNKNOWN] if text is None else _updated(repository, text, style)
    if (
        run.has("all", "mirror")
        or (style == "matching" and not refspecs)
        or repository.settings is None
    ):
        targets.append(UNKNOWN)
    if run.has("force", "force_with_lease", "delete", "prune"):
        run.mark(destructive=True)
    run.target = tuple(targets) if len(targets) > 1 else targets[0] if targets else None


def _updated(repository: Repository, refspec: str, style: str | None) -> list[Word]:
    source, colon, destination = refspec.lstrip("+").partition(":")
    name = destination if colon else source
    if not name or "*" in name:
        return [UNKNOWN]
    branch = repository.branch if name in ("HEAD", "@") else re.sub("^(refs/)?heads/", "", name)
    if colon or style not in ("upstream", "tracking"):
        return [branch]
    merged = transform(branch, lambda each: repository.get(f"branch.{each}.merge") or each)
    return [transform(merged, lambda each: each.removeprefix("refs/heads/"))]


def _clone(run: Run, repository: Repository) -> None:
    source = run.last("repository") or ""
    _reach_remote(run, repository, source)
    named = transform(
        source, lambda url: re.split("[/:]", url.rstrip("/").removesuffix(".git"))[-1]
    )
    folder = run.last("folder") or named
    run.touch("write", folder)
    paths.unsettle(folder, run.setting, run.scene)


def _switch(run: Run, repository: Repository) -> None:
    created = next(
        filter(None, map(run.last, ("b", "B", "create", "force_create", "orphan"))), None
    )
    names = run.values("revision") or run.values("branch")
    branch = created or (names[0] if names and run.parsed.separator is None else None)
    if branch is not None:
        branch = UNKNOWN if branch == "-" or "@{" in str(branch) or run.has("track") else branch
        run.scene.switched["git"] = either(run.scene.switched.get("git", branch), branch)


def _branch(run: Run, repository: Repository) -> None:
    if run.has("show_current"):
        run.output = repository.branch
    elif run.has("move"):
        run.scene.switched["git"] = UNKNOWN
    if run.has("force"):
        run.mark(destructive=True)
    if names := run.values("name"):
        run.target = tuple(names) if len(names) > 1 else names[0]


def _rev_parse(run: Run, repository: Repository) -> None:
    if set(run.flags) == {"show_toplevel"} and not run.parsed.operands:
        run.output = repository.top
    elif set(run.flags) == {"abbrev_ref"} and run.parsed.operands == ["HEAD"]:
        run.output = repository.branch
    elif set(run.flags) <= {"short", "verify"} and run.parsed.operands == ["HEAD"]:
        run.output = PRINTED_NAME


def _ls_files(run: Run, repository: Repository) -> None:
    words = run.values("path") or run.values("revision")
    plain = [
        each for each in words if isinstance(each, str) and not each.startswith((":", "/", ".."))
    ]
    names_only = run.parsed.subcommand == ("ls-files",) or run.has(
        "name_only", "files_with_matches"
    )
    if (
        not names_only
        or len(plain) < len(words)
        or run.has("stage", "t", "v", "format", "full_name", "no_index")
    ):
        return
    if run.parsed.subcommand != ("ls-files",):
        plain = (
            plain[run.parsed.separator :]
            if run.parsed.separator is not None and run.parsed.subcommand == ("diff",)
            else []
        )
    run.output = _files(run, repository, plain)


def _config(run: Run, repository: Repository) -> None:
    words = run.parsed.operands
    verb = (
        words[0]
        if words
        and words[0] in ("get", "list", "set", "unset", "edit", "rename-section", "remove-section")
        else None
    )
    asks = verb in ("get", "list") or run.has(
        "get", "get_all", "get_regexp", "get_urlmatch", "list"
    )
    changes = run.has(
        "unset", "unset_all", "add", "replace_all", "edit", "remove_section", "rename_section"
    )
    file = run.last("file") or repository.config_file
    if run.has("global", "system"):
        file = "/etc/gitconfig" if run.has("system") else f"{run.scene.places.home}/.gitconfig"
    if changes or not (asks or (verb is None and len(words) <= 1)):
        run.touch("write", file)
    elif run.has("file"):
        run.touch("read", file)


def _remote(run: Run, repository: Repository) -> None:
    verb = "".join(run.parsed.subcommand[1:])
    if verb in ("show", "prune", "update") or run.has("fetch", "auto"):
        for name in run.values("name") or ([_any_remote(repository)] if verb == "update" else []):
            _reach_remote(run, repository, run.last("url") or name)
    if verb in ("add", "remove", "rename", "set-url", "set-branches"):
        run.touch("write", repository.config_file)


_HANDLERS: dict[str, Callable[[Run, Repository], None]] = {
    **dict.fromkeys(("fetch", "pull", "ls-remote"), _fetch),
    **dict.fromkeys(("checkout", "switch"), _switch),
    **dict.fromkeys(("ls-files", "diff", "grep"), _ls_files),
    "add": _add,
    "stash": _stash,
    "push": _push,
    "clone": _clone,
    "branch": _branch,
    "rev-parse": _rev_parse,
    "config": _config,
    "remote": _remote,
}
