"""The files whose contents a git command prints. It reads them, wherever git has them from."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from apexe.core.effects import PathEffect, RunEffect, Word
from apexe.core.globs import is_glob
from apexe.describe import paths
from apexe.describe.languages import git_objects
from apexe.describe.languages.git_files import IN_REVISION, Pathspecs, is_exclusion, untracked_sieve
from apexe.describe.languages.git_index import Index
from apexe.describe.languages.git_objects import OverBudget
from apexe.describe.languages.repository import Repository
from apexe.describe.run import Run
from apexe.describe.trees import walk

_EXCLUSION = "':/!*{}'"
# The flags that choose commits, and mean the same to the question that finds their files.
_CHOOSING = {"max_count", "NUM", "skip", "since", "until", "author", "committer", "grep", "S", "G"}
_CHOOSING |= {"all_match", "invert_grep", "regexp_ignore_case", "extended_regexp", "fixed_strings"}
_CHOOSING |= {"all", "branches", "tags", "remotes", "exclude", "merges", "no_merges", "no_walk"}
_CHOOSING |= {"first_parent", "topo_order", "date_order", "ancestry_path", "walk_reflogs", "m"}
_CHOOSING |= {"left_only", "right_only", "cherry", "cherry_pick", "boundary", "full_history"}
_CHOOSING |= {"simplify_by_decoration", "follow", "pickaxe_regex", "pickaxe_all", "use_mailmap"}
_CHOOSING |= {"full_diff", "min_parents", "max_parents"}
_LIMITING = ("max_count", "NUM", "skip")
_ALL_REFS = ("all", "branches", "tags", "remotes")
_REF_MAKERS = ("fetch", "branch", "tag", "remote")
_HARMLESS = ("push", "init", "config", "gc", "prune", "clean", "format-patch", "worktree")
_STASHES = (("stash",), ("stash", "push"), ("stash", "save"))
_MOVING = ("switch", "checkout", "reset", "merge")
_PLAIN_MOVE = {"quiet", "soft", "mixed", "hard", "keep", "detach", "b", "create", "index"}
_PLAIN_MOVE |= {"ff", "no_ff", "ff_only", "squash", "no_commit", "no_edit", "message"}
# A whole hash is left out, since a partial clone would fetch it.
_NAME = re.compile(r"(?![0-9a-fA-F]{40})(?:\w[\w/.-]*|stash@\{\d+\})(?:[~^]\d*)*")
_HASH = re.compile(r"[0-9a-fA-F]{4,}")
_ANCESTOR = re.compile(r"(?<=[\w@])(?:~(\d{0,9})|\^1?(?![\d{!@-]))")


def read_printed(repository: Repository, only_blobs: bool) -> None:
    run, top = repository.run, repository.top
    if top is None:
        run.scene.effects.append(PathEffect("read", None, guessed=True))
        return
    view = _View(repository)
    try:
        view.spend(1 + 20 * len(run.scene.git_changes))
        if only_blobs:
            view.blobs()
        else:
            view.printed()
    except OverBudget:
        run.scene.effects.append(PathEffect("read", top, True, recursive=True, unbounded=True))
    if view.files:
        # Rooted as deep as can be, since the repository may be larger than the workspace.
        folder = os.path.commonpath([*{os.path.dirname(name) for name in view.files}])
        entries = tuple(name[len(folder) :].lstrip("/") for name in sorted(view.files))
        root = f"{top}/{folder}".rstrip("/")
        hint = _way_out(repository, view.widened)
        effect = PathEffect("read", root, True, recursive=True, entries=entries, hint=hint)
        run.scene.effects.append(effect)


def _way_out(repository: Repository, widened: bool) -> str:
    run = repository.run
    if repository.verb == "stash":
        return f"run git diff stash^ stash -- {_EXCLUSION}"
    if repository.verb in ("status", "commit"):
        return "drop --verbose"
    hint = f"end the command with {'-- ' * (run.parsed.separator is None)}{_EXCLUSION}"
    hint += ", or run it alone on commits that it names" * widened
    return "" if repository.verb == "cat-file" else hint


def _operands(repository: Repository) -> tuple[list[Word], list[Word]]:
    """The revisions, and the pathspecs."""
    run = repository.run
    words, separator = run.parsed.operands, run.parsed.separator
    if "pattern" in run.operands:
        words, separator = words[1:], separator and separator - 1
    if run.parsed.subcommand == ("archive",):
        separator = 1
    elif any(each.name == "path" for each in run.parsed.command.operands):
        separator = 0
    elif separator is None:
        places = (n for n, word in enumerate(words) if _is_path(repository, word))
        separator = next(places, len(words))
    return words[:separator], words[separator:]


def _is_path(repository: Repository, word: Word) -> bool:
    if not isinstance(word, str):
        return word.beneath is not None
    if is_exclusion(word) or word.startswith(":("):
        return True
    if word.startswith(":/"):
        return os.path.lexists(f"{repository.top}/{word[2:]}")
    if is_glob(word) and not re.search("[:{]", word):
        return True
    return os.path.lexists(paths.absolute(word, repository.run.setting) or "")


def _new_ref(run: Run) -> Word | None:
    """The branch or tag that it makes, if it changes no other."""
    if run.parsed.subcommand in (("checkout",), ("switch",)):
        return run.last("b") or run.last("create")
    plain = run.flags.keys() <= {"annotate", "message"} and not run.parsed.strays
    if plain and run.parsed.subcommand in (("branch",), ("tag",)):
        return next(iter(run.parsed.operands), None)
    return None


class _View:
    """Gathers what one command shows, by path from the repository's top."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.run = repository.run
        self.files: set[str] = set()
        self.widened = False
        revisions, self.paths = _operands(repository)
        self.known = all(isinstance(each, str) for each in revisions)
        texts = [each for each in revisions if isinstance(each, str)]
        self.inside = [each for each in texts if IN_REVISION.match(each)]
        """Those of the form `REVISION:PATH`."""
        self.revisions = [each for each in texts if each not in self.inside]
        local = repository.verb in ("grep", "archive")
        self.pathspecs = Pathspecs(repository, self.paths, "." if local else ":/")

    def printed(self) -> None:
        run = self.run
        # `:/*.py` is a revision if a commit's message fits, and otherwise a pathspec.
        starts = (each.partition(":")[0] or each for each in (*self.revisions, *self.inside))
        if run.parsed.separator is None and any(map(is_glob, starts)):
            self.pathspecs = Pathspecs(self.repository, [])
            self.widen()
        _VIEWS[self.repository.verb](self)
        if "diff" in run.values("submodule"):
            raise OverBudget

    @cached_property
    def earlier(self) -> list[Repository]:
        steps = (Repository(run) for run in self.run.scene.git_changes if not run.traits.readonly)
        return [step for step in steps if step.top in (self.repository.top, None)]

    def spend(self, entries: int) -> None:
        if not self.run.scene.budget.spend("entries", entries):
            raise OverBudget

    def add(self, names: Iterable[str] | None) -> None:
        """None stands for an answer that git did not give."""
        if names is not None:
            self.files.update(self.pathspecs.pick(names))
        elif not self.fails:
            self.widen()

    @cached_property
    def fails(self) -> bool:
        """It names a revision that does not exist, and so git prints only an error."""
        run = self.run
        steady = not (run.scene.made or run.parsed.strays or run.caveats or run.env) and all(
            each.traits.readonly for each in run.scene.effects if isinstance(each, RunEffect)
        )
        ends = (end for each in self.revisions for end in re.split(r"\.\.\.?", each, maxsplit=1))
        names = [*filter(_NAME.fullmatch, ends)]
        return bool(steady and self.known and names) and git_objects.lacks(self.repository, names)

    def widen(self) -> None:
        """In doubt, it shows any file that git has."""
        if self.widened:
            return
        self.widened = True
        self.add(self.tracked(self.pathspecs))
        self.added(self.did("add"))

    @cached_property
    def index(self) -> Index:
        # Paid for beforehand, so that a server reads a large index off its event loop.
        with suppress(OSError):
            self.spend(os.path.getsize(f"{self.repository.folder}/index") // 400)
        if not self.repository.index.complete:
            raise OverBudget
        return self.repository.index

    def tracked(self, pathspecs: Pathspecs) -> list[str]:
        names = pathspecs.pick(self.index.files)
        self.spend(len(names))
        return names

    @cached_property
    def modified(self) -> list[str]:
        top, made, compared = self.repository.top, self.run.scene.made, self.index.compared
        names = self.pathspecs.pick(self.index.files)
        new = [name for name in names if name not in compared]
        self.spend(len(new))
        changed = {*self.index.changed(top or "", new)}
        compared.update((name, name in changed) for name in new)
        return [name for name in names if compared[name] or (made and f"{top}/{name}" in made)]

    def did(self, subcommand: str) -> list[Repository]:
        return [each for each in self.earlier if each.run.parsed.subcommand == (subcommand,)]

    @cached_property
    def stashed(self) -> bool:
        return any(each.run.parsed.subcommand in _STASHES for each in self.earlier)

    def added(self, steps: Sequence[Repository]) -> None:
        """What an earlier `git add` of the same call takes in."""
        for step in steps:
            run = step.run
            self.spend(len(self.modified))
            pathspecs = Pathspecs(step, run.parsed.operands if step.top else [])
            self.add(pathspecs.pick(self.modified))
            if not run.has("update", "patch", "dry_run"):
                self.untracked(pathspecs, ignored=run.has("force") or self.ignores_anew)

    @cached_property
    def ignores_anew(self) -> bool:
        changed = (each for each in self.run.scene.effects if each.kind in ("write", "delete"))
        return any(str(each.subject).endswith(("/.gitignore", "/info/exclude")) for each in changed)

    def untracked(self, pathspecs: Pathspecs, ignored: bool) -> None:
        sieve = untracked_sieve(self.repository, pathspecs, ignored)
        found = walk(self.repository.top or "", sieve, self.run.scene.budget)
        if not found.complete:
            raise OverBudget
        self.add(found.entries)

    def catch_up(self, history: bool) -> None:
        """Allow for what the same call does to the repository first."""
        named = any(not re.fullmatch(r"(HEAD|@|[~^.\d])+", each) for each in self.revisions)
        named |= self.run.has(*_ALL_REFS)
        for step in self.earlier:
            run, verb = step.run, step.verb
            branches_off = run.has("b", "create") and not run.parsed.operands
            if verb == "restore" and step.top and not run.has("source", "merge"):
                self.add(Pathspecs(step, run.parsed.operands).pick(self.uncommitted))
            elif verb in ("rm", "mv", "restore") and step.top:
                self.add(self.tracked(Pathspecs(step, run.parsed.operands)))
            elif verb in _REF_MAKERS or (verb in ("checkout", "switch") and branches_off):
                if named and self.may_name(_new_ref(run)):
                    self.widen()
            elif (
                verb not in ("add", "commit", *_HARMLESS) and run.parsed.subcommand not in _STASHES
            ):
                self.add(self.moved_by(step))
        commits = self.did("commit")
        stashed = self.stashed and (named or self.repository.verb == "stash")
        if history and (commits or stashed):
            self.added(self.did("add"))
            self.add(git_objects.staged(self.repository, "HEAD"))
            for step in commits:
                if step.run.has("all") or step.run.parsed.operands:
                    self.add(Pathspecs(step, step.run.parsed.operands).pick(self.modified))
                if step.run.has("amend"):
                    self.add(git_objects.between(self.repository, ["HEAD"]))
            if stashed:
                self.add(self.modified)
        if not self.known or (history and len(commits) > 1 and self.revisions):
            self.widen()

    def may_name(self, ref: Word | None) -> bool:
        if not isinstance(ref, str) or self.run.has(*_ALL_REFS):
            return True
        return any(part in each for each in self.revisions for part in (ref, "@{", ":/"))

    @cached_property
    def uncommitted(self) -> list[str]:
        staged = git_objects.staged(self.repository, "HEAD")
        return self.tracked(self.pathspecs) if staged is None else [*staged, *self.modified]

    def moved_by(self, step: Repository) -> list[str] | None:
        """The files that a change of commit can make differ. None if any may.

        A file that is the same in both commits, the index and the work tree stays so. That says
        nothing of the history, which `git log` and a revision such as `HEAD~1` depend on.
        """
        run, pops = step.run, step.run.parsed.subcommand[1:] in (("pop",), ("apply",))
        others = (each.run.parsed.subcommand for each in self.earlier if each is not step)
        if not (
            step.top
            and self.repository.verb in ("diff", "status", "grep")
            and not self.run.has("merge_base")
            and not any(re.search(r"[~^{:]|\.\.\.|_HEAD|stash", each) for each in self.revisions)
            and not self.inside
            and all(each == ("add",) or each in _STASHES for each in others)
            and (pops or step.verb in _MOVING)
            and run.flags.keys() <= _PLAIN_MOVE
            and not (run.parsed.strays or run.parsed.open_flags)
        ):
            return None
        targets = run.parsed.operands[: run.parsed.separator]
        if pops:
            trees = git_objects.between(self.repository, ["stash"])
            found = None if targets else (trees or []) if self.stashed else trees
        elif run.parsed.subcommand == ("merge",) and len(targets) != 1:
            return None
        else:
            target = [*targets, "HEAD"][0]
            found = git_objects.staged(self.repository, target) if isinstance(target, str) else None
        return None if found is None else [*found, *self.uncommitted]

    def readings(self, revisions: list[str]) -> list[list[str]]:
        """After a commit of the same call, `HEAD~2` is what `HEAD~1` is now."""

        def nearer(found: re.Match[str]) -> str:
            return f"~{max(int(found[1] or 1) - 1, 0)}"

        later = [_ANCESTOR.sub(nearer, each) for each in revisions]
        return [revisions, later] if self.did("commit") and later != revisions else [revisions]

    def subtrees(self) -> int:
        """Add the files of each `REVISION:FOLDER`, and count those."""
        count = 0
        for word in self.inside:
            folder = IN_REVISION.sub(r"\1", word)
            base = self.repository.cwd if folder.startswith(("./", "../")) else self.repository.top
            start = os.path.relpath(f"{base}/{folder}", self.repository.top)
            listed = git_objects.in_tree(self.repository, word)
            count += listed is not None
            names = self.pathspecs.pick(listed or ())
            self.files.update(os.path.normpath(f"{start}/{name}") for name in names)
        return count

    def compare(self, cached: bool, work_tree: bool) -> None:
        """The index against a commit, the work tree against the index, or both."""
        self.catch_up(history=cached and bool(self.revisions))
        if cached:
            self.added(self.did("add"))
            for [commit] in self.readings(self.revisions[:1] or ["HEAD"]):
                if self.run.has("merge_base"):
                    commit = git_objects.merge_base(self.repository, [commit, "HEAD"]) or commit
                self.add(git_objects.staged(self.repository, commit))
        if work_tree:
            self.added([each for each in self.did("add") if each.run.has("intent_to_add")])
            self.add(self.modified)

    def diff(self) -> None:
        run, revisions = self.run, self.revisions
        if self.subtrees() == 1 or (self.inside and run.has("cached")):
            self.widen()
        if run.has("no_index") or (self.inside and not revisions):
            return
        two = len(revisions) > 1 or any(re.search(r"\.\.|\^[!@-]", each) for each in revisions)
        if not (two or run.parsed.subcommand == ("diff-tree",)):
            cached = run.has("cached")
            self.compare(cached or bool(revisions) or not self.known, not cached)
            if self.widened and self.paths:
                self.blobs()
            return
        self.catch_up(history=True)
        for commits in self.readings(revisions):
            ends = re.fullmatch(r"(.*?)(\.\.\.?)(.*)", commits[0]) if len(commits) == 1 else None
            if ends:
                commits = [ends[1] or "HEAD", ends[3] or "HEAD"]
            if (ends and ends[2] == "...") or run.has("merge_base"):
                commits = [git_objects.merge_base(self.repository, commits) or "", *commits[1:]]
            self.add(git_objects.between(self.repository, commits) if commits else None)

    def history(self, options: list[str], revisions: list[str]) -> None:
        run = self.run
        self.catch_up(history=True)
        pathspecs = [each for each in self.paths if isinstance(each, str)]
        exact = len(pathspecs) == len(self.paths) and not run.has("not")
        for flag, values in run.parsed.given:
            if flag.name in _CHOOSING:
                exact &= all(isinstance(each, str) for each in values)
                spelling = "--max-count" if flag.name == "NUM" else flag.spellings[-1]
                glue = "=" if values and spelling.startswith("--") else ""
                options.append(f"{spelling}{glue}{''.join(map(str, values))}")
        if run.has("first_parent"):
            options.append("-m")
        # Which commits count towards the limit would depend on a filter that is not passed on.
        if not exact or (run.has("diff_filter") and run.has(*_LIMITING)):
            self.widen()
            options, pathspecs = [], []
        for commits in self.readings(revisions):
            found = git_objects.in_history(self.repository, options, commits, pathspecs)
            self.files.update(found[0] if found else ())
            if found[1] if found else not self.fails:
                self.widen()

    def log(self) -> None:
        self.history([], self.revisions)

    def show(self) -> None:
        if self.inside and self.known and not self.revisions:
            return
        walks = self.run.has("max_count", "NUM") or any(".." in each for each in self.revisions)
        self.history([] if walks else ["--no-walk"], self.revisions)
        if len(self.revisions) > 1 or not self.files:
            self.cat_file()

    def cat_file(self) -> None:
        # What this call stages has no name yet, but a short one can be guessed.
        if not self.known or (self.did("add") and any(map(_HASH.fullmatch, self.revisions))):
            self.widen()
        self.blobs()

    def blobs(self) -> None:
        if self.revisions:
            self.files.update(git_objects.of_blobs(self.repository, self.revisions))

    def format_patch(self) -> None:
        revisions = self.revisions
        if len(revisions) == 1 and not (
            self.run.has("NUM", "root") or re.search(r"\.\.|\^[!@-]", revisions[0])
        ):
            revisions = [f"{revisions[0]}..HEAD"]
        self.history([], revisions)

    def range_diff(self) -> None:
        revisions = self.revisions
        if len(revisions) == 3:
            revisions = [f"{revisions[0]}..{each}" for each in revisions[1:]]
        for each in revisions:
            self.history([], [each])

    def snapshot(self) -> None:
        """Every file of the given commits or, with none, of the index."""
        self.subtrees()
        self.catch_up(history=bool(self.revisions or self.inside))
        for commits in self.readings(self.revisions):
            for commit in commits:
                self.add(git_objects.in_tree(self.repository, commit))
        if not (self.revisions or self.inside):
            self.added(self.did("add"))
            self.add(self.tracked(self.pathspecs))
        if self.run.has("untracked"):
            self.untracked(self.pathspecs, ignored=False)

    def stash(self) -> None:
        self.catch_up(history=True)
        name = [*self.revisions, "0"][0]
        name = f"stash@{{{name}}}" if name.isdecimal() else name
        self.revisions = [name]
        names = git_objects.between(self.repository, [f"{name}^", name])
        self.add(names or [] if self.stashed else names)
        if self.stashed and name != "stash@{0}":
            self.widen()
        # Here `-u` means the untracked files, which a third parent holds.
        short = any(re.fullmatch(r"-[^\Wu]*u\w*", str(word)) for word in self.run.words)
        if (
            short
            or self.run.has("include_untracked", "only_untracked")
            or self.repository.get("stash.showincludeuntracked")
        ):
            self.add(git_objects.in_tree(self.repository, f"{name}^3") or ())

    def status(self) -> None:
        verbosity = sum(flag.name == "verbose" for flag, _ in self.run.parsed.given)
        commits = self.run.parsed.subcommand == ("commit",)
        if commits:
            self.pathspecs = Pathspecs(self.repository, [])
        if self.run.has("amend"):
            self.add(git_objects.between(self.repository, ["HEAD"]))
        self.compare(True, verbosity > 1 or self.run.has("all") or (commits and bool(self.paths)))

    def hunks(self) -> None:
        """`--patch` shows each change, and asks what to do with it."""
        self.revisions += map(str, self.run.values("source"))
        self.compare(self.run.has("staged", "source"), work_tree=True)


_VIEWS: dict[str, Callable[[_View], None]] = {
    **dict.fromkeys(("diff", "diff-tree", "diff-index", "diff-files"), _View.diff),
    **dict.fromkeys(("log", "whatchanged"), _View.log),
    **dict.fromkeys(("grep", "archive"), _View.snapshot),
    **dict.fromkeys(("status", "commit"), _View.status),
    **dict.fromkeys(("add", "restore"), _View.hunks),
    "show": _View.show,
    "cat-file": _View.cat_file,
    "format-patch": _View.format_patch,
    "range-diff": _View.range_diff,
    "stash": _View.stash,
}
