"""The hosts that git contacts, and the branches that it updates there."""

import re

from apexe.core.effects import UNKNOWN, Unknown, Word
from apexe.describe import paths
from apexe.describe.languages.repository import Repository
from apexe.describe.network import is_remote
from apexe.describe.run import Run
from apexe.describe.words import alternatives, start_of, transform


def _reach_remote(run: Run, repository: Repository, remote: Word, pushing: bool = False) -> None:
    for name in alternatives(remote) or [remote]:
        for address in repository.addresses(name, pushing):
            if isinstance(address, str) and re.match(r"[\w+.-]+::", address):
                run.unseen()
            elif isinstance(address, Unknown) or is_remote(address):
                run.contact(address)
            elif address != name:
                continue  # A configured remote on this machine is git's own business.
            elif "/" in address or run.is_folder(address):
                run.touch("write" if pushing else "read", address)


def _default_remote(repository: Repository, pushing: bool) -> Word:
    def of(branch: str) -> str:
        keys = (f"branch.{branch}.pushremote", "remote.pushdefault") if pushing else ()
        return repository.get(*keys, f"branch.{branch}.remote") or "origin"

    named = alternatives(repository.branch)
    return transform(repository.branch, of) if named else _any_remote(repository)


def _any_remote(repository: Repository) -> Word:
    return Unknown(among=tuple(repository.remotes())) if repository.settings else UNKNOWN


def fetch(run: Run, repository: Repository) -> None:
    remotes: list[Word] = [run.last("repository") or _default_remote(repository, False)]
    if run.has("all"):
        remotes = [_any_remote(repository)]
    for remote in (*remotes, *(run.values("refspec") if run.has("multiple") else ())):
        _reach_remote(run, repository, remote)
    if any(start_of(each).startswith("+") for each in run.values("refspec")):
        run.imply("force")


def push(run: Run, repository: Repository) -> None:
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


def clone(run: Run, repository: Repository) -> None:
    source = run.last("repository") or ""
    _reach_remote(run, repository, source)
    named = transform(
        source, lambda url: re.split("[/:]", url.rstrip("/").removesuffix(".git"))[-1]
    )
    folder = run.last("folder") or named
    run.touch("write", folder)
    paths.unsettle(folder, run.setting, run.scene)


def remote(run: Run, repository: Repository) -> None:
    verb = "".join(run.parsed.subcommand[1:])
    if verb in ("show", "prune", "update") or run.has("fetch", "auto"):
        for name in run.values("name") or ([_any_remote(repository)] if verb == "update" else []):
            _reach_remote(run, repository, run.last("url") or name)
    if verb in ("add", "remove", "rename", "set-url", "set-branches"):
        run.touch("write", repository.config_file)
