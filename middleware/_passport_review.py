"""Holds one call's effects to a passport's capabilities and limits."""

import ipaddress
import os
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from typing import Any

import re2

from apexe import Call, Effect, Finding, NetEffect, PathEffect, RunEffect, Services, Window

from ._passport_file import (
    BROWSER,
    COMMAND,
    FETCH,
    IMAGE,
    LIMITS,
    MCP,
    MERGE,
    MESSAGE,
    READ,
    SESSION,
    WRITE,
    pack_limits,
    refusal,
)

_USES = {"subagent": SESSION, "schedule": SESSION, "browser": BROWSER, "search": FETCH}
_USES |= {"message": MESSAGE, "image": IMAGE, "merge": MERGE}
_REPOSITORY_RUNS = {
    "git push": "repo.push",
    "gh pr create": "repo.pr.create",
    "gh pr merge": "repo.merge",
}
# No host says when a subagent has ended, so each holds its place for an hour.
_WINDOWS = {
    "max_requests_per_min": 60,
    "max_calls_per_minute": 60,
    "msgs_per_min": 60,
    "max_concurrent": 3600,
}
_WINDOWS |= dict.fromkeys(("msgs_per_day", "max_prs_per_day", "max_merges_per_day"), 86400)
_SECRET = re.compile(
    r"(?i)/\.(?:env[^/]*|aws|ssh|gnupg|kube)(?:/|$)|credentials|password|id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:pem|key)$"
)
_SPANS = re.compile(r"[|;&<>]")
_IN_MILLISECONDS = ("claude", "cursor", "opencode")
_NAVIGATES = ("", "navigate", "open", "goto", "go", "visit", "browse")


def _expression(glob: str) -> str:
    parts = {"**": ".*", "*": "[^/]*", "?": "."}
    return "".join(parts.get(each) or re.escape(each) for each in re.split(r"(\*\*|\*|\?)", glob))


@lru_cache(1024)
def _matcher(expression: str) -> Callable[[str], bool]:
    """On RE2, since an agent writes the text, and could make `a*b*c` backtrack for minutes."""
    compiled = re2.compile(f"(?s){expression}".encode(errors="replace"))
    return lambda text: bool(compiled.fullmatch(text.encode(errors="replace")))


@lru_cache(1024)
def _glob(pattern: str) -> Callable[[str], bool]:
    return _matcher(_expression(pattern))


@lru_cache(1024)
def _blocked(pattern: str) -> Callable[[str], bool]:
    """Looks anywhere in a command, and for a single word only as a whole one."""
    inner = _expression(_squeezed(pattern).replace("*", "**"))
    word = re.fullmatch(r"\w+", pattern)
    return _matcher(rf"(?:.*\W)?{inner}(?:\W.*)?" if word else f".*{inner}.*")


def _squeezed(text: str) -> str:
    return " ".join(text.lower().split())


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return f".{host}".endswith(".localhost")


class Review:
    def __init__(self, services: Services, passport: dict[str, Any], call: Call) -> None:
        self.services = services
        self.passport = passport
        self.call = call
        self.granted = {
            str(each.get("id") if isinstance(each, dict) else each)
            for each in passport["capabilities"]
        }
        self.packs: set[str] = set()
        self.windows: dict[str, Window] = {}
        self.asks: list[Finding] = []
        self.limits: dict[str, Any] = {}

    def enter(self, pack: str, effect: Effect, *capabilities: str, counts: str = "") -> None:
        """What a permitted program touches is held to a pack's limits, and needs no capability."""
        if effect.by is None and self.granted.isdisjoint(capabilities or [pack]):
            raise refusal("unknown_capability", f"the passport lacks {(*capabilities, pack)[0]}")
        self.limits = pack_limits(self.passport, pack)
        self.packs.add(pack)
        if self.limits.get("approval_required"):
            self.asks.append(Finding(effect, "ask", "the passport"))
        for name in _WINDOWS.keys() & self.limits.keys():
            if pack != MERGE or name == counts:
                key = f"passport {self.passport['passport_id']} {pack} {name}"
                self.windows[key] = Window(key, self.limits[name], _WINDOWS[name])

    def argument(self, *names: str) -> Any:
        return next(
            (self.call.args[name] for name in names if self.call.args.get(name) is not None), None
        )

    def allowlist(self, key: str) -> list[str]:
        listed: list[str] = self.limits.get(key, [])
        return [] if "*" in listed else listed

    def among(self, key: str, values: Any, code: str) -> None:
        if allowed := self.allowlist(key):
            for value in values if isinstance(values, list | tuple) and values else [values]:
                if not isinstance(value, str):
                    raise refusal(
                        "missing_required_context", f"the call does not say what `{key}` limits"
                    )
                if not any(_glob(each)(value) for each in allowed):
                    raise refusal(code, f"{value} is not in `{key}`")

    def at_most(self, key: str, amount: Any, code: str, unit: float = 1) -> None:
        if key in self.limits and type(amount) not in (int, float):
            raise refusal("missing_required_context", f"the call does not say what `{key}` limits")
        if key in self.limits and not amount <= self.limits[key] * unit:
            raise refusal(code, f"the call exceeds `{key}`")

    def timeout(self) -> Any:
        timeout = self.argument("timeout_ms", "timeout")
        milliseconds = "timeout_ms" in self.call.args or self.call.surface in _IN_MILLISECONDS
        return timeout / 1000 if milliseconds and type(timeout) in (int, float) else timeout

    def examine(self, effect: Effect) -> None:
        if isinstance(effect, RunEffect):
            self.command(effect)
        elif isinstance(effect, PathEffect):
            self.file(effect)
        elif isinstance(effect, NetEffect):
            self.host(effect)
        elif effect.kind == "use":
            self.use(effect, _USES[effect.subject or ""])
        elif effect.subject is None or effect.subject.startswith("mcp:"):
            self.enter(MCP, effect)
            server, _, tool = (effect.subject or "").removeprefix("mcp:").partition("/")
            self.among("allowed_servers", server or None, "mcp_server_not_allowed")
            prefixes = [f"{each}**" for each in self.limits.get("allowed_tool_prefixes", [])]
            self.limits = self.limits | {
                "allowed_tools": self.limits.get("allowed_tools", []) + prefixes
            }
            self.among("allowed_tools", tool or None, "mcp_tool_not_allowed")
            self.at_most("max_timeout", self.timeout(), "timeout_exceeded")

    def command(self, run: RunEffect) -> None:
        self.enter(COMMAND, run)
        self.at_most("max_execution_time", self.timeout(), "timeout_exceeded")
        matches = self.services.matches_run
        allowed = self.allowlist("allowed_commands")
        if allowed and not run.guessed and not any(matches(each, run, False) for each in allowed):
            raise refusal("command_not_allowed", f"{run} is not in `allowed_commands`")
        line = _squeezed(" ".join(map(str, run.words)))
        for pattern in self.limits.get("blocked_patterns", []):
            if matches(pattern, run, True) is not False or (
                pattern in self.in_text if _SPANS.search(pattern) else _blocked(pattern)(line)
            ):
                raise refusal("blocked_pattern", f"{run} matches `{pattern}`")
        if capability := _REPOSITORY_RUNS.get(" ".join((run.entry or "", *run.subcommand))):
            base = run.target if capability == "repo.push" else run.flags.get("base")
            self.repository(run, capability, run.flags.get("repo"), base, None, None)

    @cached_property
    def in_text(self) -> set[str]:
        """The blocked patterns that span commands, as `curl*|*sh` does, and are in the text."""
        text = _squeezed(str(self.argument("command")))
        patterns = pack_limits(self.passport, COMMAND)["blocked_patterns"]
        return {each for each in patterns if _SPANS.search(each) and _blocked(each)(text)}

    def paths(self, key: str) -> Iterator[Callable[[str], bool]]:
        places = self.services.places
        for entry in self.limits.get(key, []):
            path = os.path.join(places.workspace, re.sub("^~(?=/|$)", lambda _: places.home, entry))
            wild = "*" in entry or "?" in entry
            for glob in (
                [entry, path]
                if wild
                else [real := os.path.realpath(path), f"{real.rstrip('/')}/**"]
            ):
                yield _glob(glob)

    def file(self, effect: PathEffect) -> None:
        reads = effect.kind == "read"
        self.enter(READ if reads else WRITE, effect)
        if not effect.resolved and (reads or self.limits):
            raise refusal("missing_file_path", f"{effect} is not known before it runs")
        allowed = [*self.paths("allowed_paths")] if self.allowlist("allowed_paths") else []
        blocked = [*self.paths("blocked_paths")]
        from_git = effect.by is not None and effect.by.entry == "git"
        for path, written in effect.paths():
            for name in filter(None, (path, written)):
                patterns = self.limits.get("blocked_patterns", [])
                if (reads and _SECRET.search(name)) or any(
                    each in name or fnmatchcase(name, f"*{each}") for each in patterns
                ):
                    raise refusal("blocked_pattern", f"{name} is blocked")
                if any(fits(name) for fits in blocked):
                    raise refusal("path_blocked", f"{name} is in `blocked_paths`")
            # What git prints is listed under a common folder, which it does not read.
            if from_git and effect.guessed and effect.entries and path == effect.subject:
                continue
            if allowed and not any(fits(path) for fits in allowed):
                raise refusal("path_not_allowed", f"{path} is not in `allowed_paths`")
            if self.limits and effect.kind != "delete" and not os.path.isdir(path):
                self.among(
                    "allowed_extensions",
                    os.path.splitext(path)[1].lower() or "(none)",
                    "extension_not_allowed",
                )
                size = self.size(path, reads)
                self.at_most("max_file_size_bytes", size, "file_too_large")
                self.at_most("max_file_size_mb", size, "file_too_large", 2**20)

    def size(self, path: str, reads: bool) -> int | None:
        now = os.path.getsize(path) if os.path.isfile(path) else 0
        whole, added = self.argument("content"), self.argument("new_string", "newString", "after")
        if isinstance(whole, str) and not reads:
            return len(whole.encode(errors="replace"))
        if reads:
            return now
        return now + len(added.encode(errors="replace")) if isinstance(added, str) else None

    def host(self, effect: NetEffect) -> None:
        browses = Effect("use", "browser") in self.call.effects
        self.enter(BROWSER if browses else FETCH, effect)
        host = effect.subject
        if host is None:
            if effect.by is None or self.limits:
                raise refusal("invalid_url", "the host is not known before the call runs")
            return
        if _is_private(host):
            raise refusal("private_network_destination", f"{host} is not a public address")

        def listed(key: str) -> bool:
            return any(
                host.endswith(f".{each}") or fnmatchcase(host, each)
                for each in map(str.lower, self.limits.get(key, []))
            )

        if listed("blocked_domains"):
            raise refusal("domain_blocked", f"{host} is in `blocked_domains`")
        if (browses or self.allowlist("allowed_domains")) and not listed("allowed_domains"):
            raise refusal("domain_not_allowed", f"{host} is not in `allowed_domains`")
        self.among(
            "allowed_methods",
            self.argument("method") or effect.method if effect.by is None else effect.method,
            "method_not_allowed",
        )

    def use(self, effect: Effect, pack: str) -> None:
        argument = self.argument
        if pack == MERGE:
            self.merge(effect)
            return
        self.enter(pack, effect, *(("messaging.send", MESSAGE) if pack == MESSAGE else ()))
        self.among(
            "allowed_recipients", argument("recipient", "to", "target"), "recipient_not_allowed"
        )
        if pack == BROWSER:
            action = str(argument("action") or "").lower()
            self.among(
                "allowed_actions",
                "navigate" if action in _NAVIGATES else action,
                "action_not_allowed",
            )
            if action not in _NAVIGATES or not any(
                each.kind == "net" for each in self.call.effects
            ):
                raise refusal("interactive_browser_unsupported", "a browser may only go to a URL")
        elif pack == IMAGE:
            self.image()

    def merge(self, effect: Effect) -> None:
        argument = self.argument
        action = str(argument("action") or self.call.tool)
        capability = next(
            (f"repo.{each}" for each in ("merge", "push") if each in action), "repo.pr.create"
        )
        size = files = argument("files_changed", "files")
        lines = [argument("lines_added"), argument("lines_removed")]
        if counted := [each for each in lines if type(each) is int]:
            size = sum(counted) / 10
        elif isinstance(files, list):
            size = len(files)
        name, base = argument("repository", "repo"), argument("base_branch", "base")
        self.repository(effect, capability, name, base, files, size)

    def image(self) -> None:
        for key in LIMITS[IMAGE].split():
            if self.limits.get(key) in (None, []):
                raise refusal("invalid_limit", f"`{key}` must be set")
        argument = self.argument
        prompt, images = argument("prompt"), argument("referenced_image_paths", "images") or []
        self.among(
            "allowed_providers",
            argument("provider") or {"codex": "openai"}.get(self.call.surface),
            "provider_not_allowed",
        )
        self.among(
            "allowed_output_formats",
            argument("output_format") or "png",
            "output_format_not_allowed",
        )
        self.at_most(
            "max_prompt_length",
            len(prompt) if isinstance(prompt, str) else argument("prompt_length"),
            "prompt_too_large",
        )
        self.at_most(
            "max_referenced_images",
            argument("referenced_image_count") or len(images),
            "referenced_image_limit_exceeded",
        )
        self.at_most(
            "max_output_images", argument("output_count", "n") or 1, "output_image_limit_exceeded"
        )

    def repository(
        self, effect: Effect, capability: str, name: Any, base: Any, files: Any, size: Any
    ) -> None:
        counts = {"repo.merge": "max_merges_per_day", "repo.pr.create": "max_prs_per_day"}
        self.enter(MERGE, effect, capability, counts=counts.get(capability, ""))
        # A bare name fits any owner.
        repos = [form for each in self.allowlist("allowed_repos") for form in (each, f"*/{each}")]
        self.limits = {
            **({"max_pr_size_kb": 500} if size is not None else {}),
            **self.limits,
            "allowed_repos": repos,
        }
        self.among("allowed_repos", name, "repo_not_allowed")
        self.among("allowed_base_branches", base, "branch_not_allowed")
        self.among("allowed_paths", files, "path_not_allowed")
        self.at_most("max_pr_size_kb", size, "limit_exceeded")
