"""git: what its subcommands do beyond their roles."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from apexe.core.effects import UNKNOWN, PathKind, Unknown, Word
from apexe.core.globs import is_glob
from apexe.core.paths import is_within
from apexe.describe import paths
from apexe.describe.filters import Filters
from apexe.describe.languages import git_remotes
from apexe.describe.languages.git_files import (
    IN_REVISION,
    as_paths,
    is_exclusion,
    known_files,
    untracked_files,
)
from apexe.describe.languages.repository import Repository
from apexe.describe.paths import Reach
from apexe.describe.run import Run
from apexe.describe.words import PRINTED_NAME, alternatives

_HARMLESS_SETTING = re.compile(
    r"(?:(?:user\.(?:name|email)|(?:color|advice|status|column|i18n)\.[\w.]+|init\.defaultbranch"
    r"|core\.(?:quotepath|autocrlf|abbrev|filemode|safecrlf|whitespace)|(?:commit|tag)\.gpgsign"
    r"|diff\.(?:renames|noprefix|algorithm|context)|log\.(?:date|decorate)|pull\.(?:rebase|ff)"
    r"|merge\.(?:ff|conflictstyle)|rebase\.auto(?:squash|stash)|gc\.auto)(?:=.*)?"
    r"|(?:core\.pager|pager\.\w+)=(?:cat|false)?|(?:core|sequence)\.editor=(?:true|:))",
    re.I | re.S,
)
_COMMIT_HOOKS = ("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit")
_PATCHES = ("patch", "unified", "binary", "cc", "c", "check")
_SUMMARIES: tuple[str, ...] = ("stat", "numstat", "shortstat", "summary", "dirstat", "raw")
_SUMMARIES += ("compact_summary", "name_only", "name_status", "no_patch", "quiet")


def describe(run: Run) -> None:
    for flag, values in run.parsed.given:
        if flag.name == "setting" and not (
            values and isinstance(values[0], str) and _HARMLESS_SETTING.fullmatch(values[0])
        ):
            run.unseen(flag)
    repository = Repository(run)
    run.needs = partial(_needs, repository, run.traits.readonly)
    run.runs_hooks = run.parsed.subcommand == ("commit",) and repository.has_hook(_COMMIT_HOOKS)
    if handler := _HANDLERS.get(repository.verb):
        handler(run, repository)
    if "path" in run.operands:
        run.operands["path"] = [
            each for word in run.operands["path"] for each in as_paths(repository, word)
        ]
    if "revision" in run.operands:
        _revisions(run, repository)
    patches = _prints_contents(run, repository)
    if patches or _may_show_blob(run):
        from apexe.describe.languages.git_contents import read_printed

        read_printed(repository, only_blobs=not patches)
    if not run.traits.readonly:
        run.scene.git_changes.append(run)


def _needs(repository: Repository, readonly: bool) -> Iterator[tuple[str, Word]]:
    if repository.top and repository.folder:
        yield "read" if readonly else "write", repository.top
        # Even a look at the work tree refreshes the index.
        yield "write", repository.folder
        yield "write", repository.common_folder
    if repository.run.runs_hooks and (
        repository.run.has("gpg_sign") or repository.get("commit.gpgsign")
    ):
        # The agents that sign a commit, whose sockets bubblewrap would hide.
        env = repository.run.setting.env
        runtime = env.get("XDG_RUNTIME_DIR")
        sockets = env.get("SSH_AUTH_SOCK"), runtime and f"{runtime}/gnupg"
        yield from (("write", each) for each in sockets if each)


def _prints_contents(run: Run, repository: Repository) -> bool:
    match run.parsed.subcommand:
        case ("stash", "show") if not (run.parsed.given or run.parsed.open_flags):
            return repository.get("stash.showpatch") not in (None, "false")
        case ("diff" | "show" | "range-diff",) | ("stash", "show"):
            return run.has(*_PATCHES) or not run.has(*_SUMMARIES)
        case ("log" | "whatchanged" | "diff-tree" | "diff-index" | "diff-files",):
            return run.has(*_PATCHES)
        case ("grep",):
            return not run.has("no_index")
        case ("cat-file",):
            return not run.has("t", "s", "e", "batch_check")
        case ("status",):
            return run.has("verbose") or run.parsed.open_flags
        case ("commit",):
            return run.has("verbose") and (run.has("dry_run", "edit") or not run.has("message"))
        case ("add" | "restore",):
            return run.has("patch")
    return run.parsed.subcommand in (("archive",), ("format-patch",))


def _may_show_blob(run: Run) -> bool:
    """Given the hash of a file's contents, `git show` prints them even for a summary."""
    hashes = (re.match(r"[0-9a-fA-F]{4}", str(word)) for word in run.parsed.operands)
    return run.parsed.subcommand == ("show",) and any(hashes)


def _add(run: Run, repository: Repository) -> None:
    """What is staged can be printed, so forcing files in reads them."""
    if not run.has("force"):
        return
    words = run.values("path")
    broad = any(
        text.startswith(":") or run.is_folder(text) or is_glob(text)
        for word in words
        for text in alternatives(word) or ()
    )
    if (broad or (run.has("all") and not words)) and not run.has("update", "dry_run", "patch"):
        files = untracked_files(repository, words, ignored=True)
        run.touch("read", files, Reach(nofollow=True))


def _stash(run: Run, repository: Repository) -> None:
    verb = "".join(run.parsed.subcommand[1:])
    if verb in ("", "push", "save") and run.has("include_untracked", "all"):
        words = [] if verb == "save" else run.parsed.operands
        files = untracked_files(repository, words, run.has("all"))
        run.touch("read", files, Reach(nofollow=True))
        run.touch("delete", files)


def _revisions(run: Run, repository: Repository) -> None:
    """Operands that are each a revision, `REVISION:PATH` or a path."""
    words, separator = run.operands["revision"], run.parsed.separator
    kind: PathKind = "write" if run.parsed.subcommand == ("checkout",) else "read"
    first = len(run.parsed.operands) - len(words)
    if run.has("no_index") and all(map(is_exclusion, words)):
        words = ["."]
    for index, word in enumerate(words, first):
        is_path = separator is not None and index >= separator
        if is_exclusion(word):
            continue
        if isinstance(word, Unknown):
            if is_path or not (word.like or separator is not None):
                run.touch(kind, word, Reach(guessed=not is_path))
        elif is_path or os.path.lexists(paths.absolute(word, run.setting) or ""):
            whole = (
                Reach(Filters())
                if run.has("no_index") or _outside(run, repository, word)
                else Reach(nofollow=True)
            )
            for each in as_paths(repository, word):
                run.touch(kind, each, whole)
            if kind == "write":
                run.mark(destructive=True)
        elif inside := IN_REVISION.match(word):
            base = "." if inside[1].startswith(("./", "../")) else repository.top or "."
            run.touch("read", f"{base}/{inside[1]}", Reach(nofollow=True))
        elif kind == "read" and separator is None:
            # It may name a file that only the history still has.
            for each in as_paths(repository, word) if is_glob(word) else [word]:
                run.touch(kind, each, Reach(guessed=True, nofollow=True))


def _outside(run: Run, repository: Repository, word: str) -> bool:
    """Given a path outside the repository, `git diff` compares the files themselves."""
    resolved = run.resolved(word)
    return not (resolved and repository.top and is_within(resolved, repository.top))


def _switch(run: Run, repository: Repository) -> None:
    created = next(
        filter(None, map(run.last, ("b", "B", "create", "force_create", "orphan"))), None
    )
    names = run.values("revision") or run.values("branch")
    branch = created or (names[0] if names and run.parsed.separator is None else None)
    if branch is not None:
        branch = UNKNOWN if branch == "-" or "@{" in str(branch) or run.has("track") else branch
        run.scene.switch("git", branch)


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


def _merge_base(run: Run, repository: Repository) -> None:
    """Its answer is often given to `git diff`, whose files depend on it."""
    from apexe.describe.languages.git_objects import OverBudget, merge_base

    commits = [each for each in run.parsed.operands if isinstance(each, str)]
    if commits == run.parsed.operands and not (run.flags or run.scene.git_changes):
        with suppress(OverBudget):
            run.output = merge_base(repository, commits)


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
    # A commit, or the index after an earlier step, may have files that are untracked now.
    beyond_index = run.has("others", "untracked", "revision") or bool(run.scene.git_changes)
    beyond_index |= run.parsed.subcommand == ("diff",) and run.has("cached")
    run.output = known_files(repository, plain, beyond_index)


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


_HANDLERS: dict[str, Callable[[Run, Repository], None]] = {
    **dict.fromkeys(("fetch", "pull", "ls-remote"), git_remotes.fetch),
    **dict.fromkeys(("checkout", "switch"), _switch),
    **dict.fromkeys(("ls-files", "diff", "grep"), _ls_files),
    "add": _add,
    "stash": _stash,
    "push": git_remotes.push,
    "clone": git_remotes.clone,
    "branch": _branch,
    "rev-parse": _rev_parse,
    "merge-base": _merge_base,
    "config": _config,
    "remote": git_remotes.remote,
}
