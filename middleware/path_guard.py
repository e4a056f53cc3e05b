"""The boundary that holds under every policy: the system, credentials, and the guard itself."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from apexe import Call, Effect, Finding, Middleware, Next, PathEffect, Refused, Result, RunEffect

SYSTEM: tuple[str, ...] = (
    "/bin",
    "/boot",
    "/dev",
    "/etc",
    "/lib",
    "/lib32",
    "/lib64",
    "/proc",
    "/run",
    "/sbin",
)
SYSTEM += ("/sys", "/usr", "/var")
if sys.platform == "darwin":
    SYSTEM += ("/System", "/Library", "/Applications")

CREDENTIALS = (
    *("~/.ssh", "~/.aws", "~/.gnupg", "~/.kube", "~/.docker", "~/.azure", "~/.apexe"),
    *("~/.config/gh", "~/.config/gcloud", "~/.config/apcore", "~/.config/git/credentials"),
    *("~/.git-credentials", "~/.netrc", "~/.pgpass", "~/.pypirc", "~/.vault-token"),
    *("~/.claude/.credentials.json", "~/.codex/auth.json", "~/.gemini/oauth_creds.json"),
    *("/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssl/private"),
    *(f"/etc/ssh/ssh_host_{kind}_key" for kind in ("rsa", "ecdsa", "ed25519")),
)

# Hosts read these from a home or from any project, so they are guarded in every folder.
HOST_SETTINGS = (
    *(".claude/settings.json", ".claude/settings.local.json", ".claude.json", ".mcp.json"),
    *(".codex/hooks.json", ".codex/config.toml", ".gemini/settings.json", ".vscode/mcp.json"),
    *(".cursor/hooks.json", ".cursor/mcp.json", ".agents/plugins", ".config/goose/config.yaml"),
    *(".opencode/plugins", ".config/opencode/plugins", "opencode.json", "opencode.jsonc"),
    *(".openclaw/extensions", ".openclaw/openclaw.json", "claude_desktop_config.json"),
)
_MOVED_BY = {
    ".claude": "CLAUDE_CONFIG_DIR",
    ".codex": "CODEX_HOME",
    ".config": "XDG_CONFIG_HOME",
    ".openclaw": "OPENCLAW_STATE_DIR",
}
_HOST_SETTING = re.compile(rf"/(?:{'|'.join(map(re.escape, HOST_SETTINGS))})(?:/|$)", re.I)
_PROCESS_SECRET = re.compile(r"/proc/[^/]+/(?:task/[^/]+/)?(?:environ|mem)$")
_OWN_COMMANDS = {"approve", "install", "uninstall", "shim"}

_fold = str.casefold if sys.platform == "darwin" else str


class Bound(NamedTuple):
    because: str
    binds_readers: bool = False


_SYSTEM = Bound("system folders cannot be changed")
_CREDENTIAL = Bound("credentials are closed to agents", binds_readers=True)
_OWN = Bound("an agent cannot change its own guard")


class PathGuard(Middleware):
    role = "guards"
    waits = False
    schema = {
        "deny": {"type": "list", "schema": {"type": "string", "empty": False}, "default": []},
        "allow": {"type": "list", "schema": {"type": "string", "empty": False}, "default": []},
    }

    def setup(self) -> None:
        services, tmp = self.services, self.services.places.tmp
        self.denied = [*services.denied_paths, *map(self.expand, self.options["deny"])]
        self.allowed = [*services.allowed_paths, *map(self.expand, self.options["allow"])]
        self.credentials = [*map(self.expand, CREDENTIALS)]
        # A temporary folder may lie inside a system folder, but must not open one.
        self.exempt = [] if any(tmp in _upwards(folder) for folder in SYSTEM) else [tmp]
        # The deepest entry decides. Of two on one path, the later does.
        self.bounds: dict[str, Bound | None] = {
            path: bound
            for paths, bound in (
                (self.exempt, None),
                (SYSTEM, _SYSTEM),
                (self.credentials + self.denied, _CREDENTIAL),
                (self.allowed, None),
            )
            for path in _spellings(paths)
        }
        self.moved_settings = {
            os.path.abspath(os.path.join(folder, rest))
            for first, _, rest in (each.partition("/") for each in HOST_SETTINGS)
            if (folder := os.environ.get(_MOVED_BY.get(first, "")))
        }
        self.own: frozenset[str] | None = None

    def expand(self, path: str) -> str:
        places = self.services.places
        path = path.removesuffix("/**")
        if re.search(r"[*?\[]", path):
            raise ValueError(f"path_guard takes plain paths; write a rule for the pattern {path}")
        first, slash, rest = path.partition("/")
        named = {"~": places.home, "$workspace": places.workspace, "$tmp": places.tmp}
        if first[:1] in ("~", "$") and first not in named:
            raise ValueError(f"a path can start with ~, $workspace or $tmp, but not with {first}")
        return os.path.normpath(
            os.path.join(places.workspace, named.get(first, first) + slash + rest)
        )

    def guarded_paths(self) -> set[str]:
        """The paths that a sandbox has to ask about, wherever they are."""
        guarded = {*self.bounds, *self.own_paths, *self.host_settings()}
        return guarded - {*_spellings(SYSTEM)} | {"/var", "/run", "/boot"}

    def host_settings(self) -> set[str]:
        """Where a host that works in this workspace looks for its settings."""
        places = self.services.places
        at_home = {os.path.join(places.home, each) for each in HOST_SETTINGS}
        here = (each for each in HOST_SETTINGS if not each.startswith(".config/"))
        in_project = {os.path.join(places.workspace, each) for each in here}
        return at_home | in_project | self.moved_settings

    def boundary(self) -> dict[str, object]:
        """What `apexe policy` shows."""
        return {
            "root": self.services.places.workspace,
            "system_baseline": SYSTEM,
            "credential_baseline": self.credentials,
            "credential_configured": self.denied,
            "own_paths": sorted(self.services.own_paths),
            "allowed_paths": self.allowed,
            "exempt_paths": self.exempt,
        }

    async def __call__(self, call: Call, next: Next) -> Result:
        for effect in call.effects:
            if finding := self.examine(effect):
                call.ledger.findings.append(finding)
                if finding.verdict == "deny":
                    raise Refused(str(finding), decision=call.ledger.decision)
        return await next(call)

    def examine(self, effect: Effect) -> Finding | None:
        if isinstance(effect, RunEffect):
            return _examine_run(effect)
        if not isinstance(effect, PathEffect):
            return None
        if effect.subject is None:
            return Finding(effect, "ask", "path_guard", certain=False)
        writes = effect.kind != "read"
        doubt = None
        for root in filter(None, (effect.subject, effect.written)):
            if bound := self.bound(root, writes):
                return Finding(effect, "deny", "path_guard", bound.because)
            if effect.entries and (found := self.bound_entry(root, effect.entries, writes)):
                return Finding(effect, "deny", "path_guard", found[1].because, found[0])
            if writes or effect.unbounded:
                doubt = self.bound_beneath(root, effect) or doubt
        return doubt

    def bound(self, path: str, writes: bool) -> Bound | None:
        if _PROCESS_SECRET.match(path):
            return _CREDENTIAL
        if writes and _HOST_SETTING.search(path):
            return _OWN
        path = _fold(path)
        if writes and any(folder in self.own_paths for folder in _upwards(path)):
            return _OWN
        for folder in _upwards(path):
            if folder in self.bounds:
                bound = self.bounds[folder]
                return bound if bound and (writes or bound.binds_readers) else None
        return None

    def bound_entry(
        self, root: str, entries: Iterable[str], writes: bool
    ) -> tuple[str, Bound] | None:
        prefix = f"{root.rstrip('/')}/"
        beneath = tuple(path[len(prefix) :] for path in self.paths_beneath(root, writes))
        anywhere = _HOST_SETTING.search if writes else _PROCESS_SECRET.match
        for entry in entries:
            suspect = _fold(entry).startswith(beneath) or anywhere(prefix + entry)
            if suspect and (bound := self.bound(prefix + entry, writes)):
                return prefix + entry, bound
        return None

    def bound_beneath(self, root: str, effect: PathEffect) -> Finding | None:
        """What is at stake under a folder whose entries are not all known."""
        writes = effect.kind != "read"
        # A folder or link that is made, or a link that is removed, decides what lies beneath it.
        replaces = writes and (os.path.islink(root) or not os.path.lexists(root))
        if not (effect.unbounded or replaces):
            return None
        for path in self.paths_beneath(root, writes):
            bound = self.bound(path, writes)
            if bound and (writes or os.path.lexists(path)):
                return Finding(effect, "ask", "path_guard", bound.because, certain=False)
        if writes and any(root.endswith(f"/{folder}") for folder in _HOST_FOLDERS):
            return Finding(effect, "ask", "path_guard", _OWN.because, certain=False)
        return None

    def paths_beneath(self, root: str, writes: bool) -> list[str]:
        prefix = f"{_fold(root).rstrip('/')}/"
        paths = (*self.bounds, *self.own_paths) if writes else self.bounds
        return [path for path in paths if path.startswith(prefix)]

    @property
    def own_paths(self) -> frozenset[str]:
        # Not in setup: the stages inside this one have yet to add the files that they load.
        if self.own is None:
            # Settings that a link or a variable has moved are not known by their name.
            moved = (e for e in _spellings(self.host_settings()) if not _HOST_SETTING.search(e))
            self.own = frozenset((*_spellings(self.services.own_paths), *moved))
        return self.own


_HOST_FOLDERS = {os.path.dirname(name) for name in HOST_SETTINGS} - {""}


def _examine_run(effect: RunEffect) -> Finding | None:
    words = effect.words
    names = [os.path.basename(word) if isinstance(word, str) else None for word in words]
    if effect.subcommand[-1:] == ("uninstall",) and "apexe" in map(
        str.lower, map(str, effect.operands)
    ):
        return Finding(effect, "deny", "path_guard", _OWN.because)
    if effect.subject == "apexe":
        arguments = words[1:]
    elif (effect.subject or "").startswith("python") and {"apexe", "-mapexe"} & {*names[1:4]}:
        arguments = words[2:]
    else:
        return None
    if _OWN_COMMANDS.intersection(word for word in arguments if isinstance(word, str)):
        return Finding(effect, "deny", "path_guard", "an agent cannot approve or unhook its calls")
    if not all(isinstance(word, str) for word in arguments):
        return Finding(effect, "ask", "path_guard", _OWN.because, certain=False)
    return None


def _spellings(paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        yield _fold(path)
        yield _fold(os.path.realpath(path))


def _upwards(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield "/"
