"""An Open Agent Passport as a further guard. Its limits are judged on the call's effects."""

import ipaddress
import json
import logging
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from apexe import (
    Call,
    Effect,
    Finding,
    Middleware,
    NetEffect,
    Next,
    PathEffect,
    Refused,
    Result,
    RunEffect,
    Window,
    printable,
)

COMMAND, READ, WRITE = "system.command.execute", "data.file.read", "data.file.write"
FETCH, BROWSER, MCP = "web.fetch", "web.browser", "mcp.tool.execute"
SESSION, MESSAGE = "agent.session.create", "messaging.message.send"
MERGE, IMAGE = "code.repository.merge", "media.image.generate"

_FILES = "allowed_paths blocked_paths blocked_patterns allowed_extensions"
_FILES += " max_file_size_bytes max_file_size_mb"
_WEB = "allowed_domains blocked_domains max_requests_per_min"
# What can be enforced. Any other limit denies its capability.
LIMITS = {
    COMMAND: "allowed_commands blocked_patterns max_execution_time",
    READ: _FILES,
    WRITE: _FILES,
    FETCH: f"{_WEB} allowed_methods",
    BROWSER: f"{_WEB} allowed_actions",
    MCP: "allowed_servers allowed_tools allowed_tool_prefixes max_timeout max_calls_per_minute",
    SESSION: "max_concurrent",
    MESSAGE: "allowed_recipients msgs_per_min msgs_per_day",
    MERGE: "allowed_repos allowed_base_branches allowed_paths max_pr_size_kb "
    "max_prs_per_day max_merges_per_day",
    IMAGE: "allowed_providers allowed_output_formats max_prompt_length "
    "max_referenced_images max_output_images",
}
_FLAT = (FETCH, BROWSER, MCP, IMAGE, MESSAGE, MERGE)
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
_NAVIGATES = ("", "navigate", "open", "goto", "go", "visit", "browse")


def _refusal(code: str, why: str) -> Refused:
    return Refused(printable(f"oap.{code}: {why}"), code=f"oap.{code}")


class Passport(Middleware):
    role = "guards"
    waits = False
    schema = {"file": {"type": "string", "required": True, "empty": False}}

    def setup(self) -> None:
        self.path = os.path.join(self.services.folder, os.path.expanduser(self.options["file"]))
        self.services.own_paths.add(os.path.abspath(self.path))
        try:
            passport = self.read()
        except Refused as refusal:
            raise ValueError(refusal.reason) from None
        for pack, limits in passport["limits"].items():
            if isinstance(limits, dict) and (fault := _unusable(pack, limits)):
                logging.getLogger("apexe").warning(
                    "passport: %s, so %s is denied", fault.reason, printable(pack)
                )

    def read(self) -> dict[str, Any]:
        """On every call, so that a change of status is a kill switch."""
        try:
            with open(self.path, "rb") as file:
                passport = json.loads(file.read(2**20))
        except OSError as error:
            raise _refusal(
                "passport_not_found", f"cannot read {self.path}: {error.strerror}"
            ) from None
        except (ValueError, RecursionError) as error:
            raise _refusal("passport_invalid", f"{self.path} is not JSON: {error}") from None
        for key, kind in (
            ("passport_id", str),
            ("status", str),
            ("capabilities", list),
            ("limits", dict),
        ):
            if not isinstance(passport, dict) or not isinstance(passport.get(key), kind):
                raise _refusal("passport_invalid", f"{self.path} lacks a proper `{key}`")
        if passport.get("spec_version") != "oap/1.0":
            raise _refusal("passport_version_mismatch", "the passport is not `oap/1.0`")
        return dict(passport)

    def review(self, call: Call, dry: bool) -> list[Finding]:
        passport = self.read()
        if passport["status"] != "active":
            raise _refusal("passport_suspended", f"the passport is {passport['status']}")
        review = _Review(self, passport, call)
        for effect in call.effects:
            review.examine(effect)
        if not (call.builtin or review.packs):
            raise _refusal("unknown_capability", f"no capability covers {call.tool}")
        if full := self.services.limits.take([*review.windows.values()], dry):
            name = full[0].key.rpartition(" ")[2]
            code = (
                "concurrent_limit_exceeded" if name == "max_concurrent" else "rate_limit_exceeded"
            )
            raise _refusal(code, f"`{name}` is reached; try again in {full[1]:.0f} s")
        return review.asks

    async def __call__(self, call: Call, next: Next) -> Result:
        call.ledger.findings += self.review(call, dry=True)
        return await next(call)

    def before_endpoint(self, call: Call) -> None:
        """Only a call that goes ahead counts against a limit."""
        self.review(call, dry=False)


def _unusable(pack: str, limits: dict[str, Any]) -> Refused | None:
    for key, value in limits.items():
        if key not in LIMITS.get(pack, "").split():
            if value is not False and (key != "approval_required" or pack not in LIMITS):
                return _refusal("unsupported_limit", f"`{key}` cannot be enforced")
        elif key.startswith(("allowed", "blocked")):
            if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
                return _refusal("invalid_limit", f"`{key}` must be a list of texts")
        elif type(value) not in (int, float) or value < 0:
            return _refusal("invalid_limit", f"`{key}` must be a number")
    return None


@lru_cache(1024)
def _glob(pattern: str) -> re.Pattern[str]:
    parts = {"**": ".*", "*": "[^/]*", "?": "."}
    return re.compile(
        "".join(parts.get(each) or re.escape(each) for each in re.split(r"(\*\*|\*|\?)", pattern)),
        re.S,
    )


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return f".{host}".endswith(".localhost")


class _Review:
    def __init__(self, stage: Passport, passport: dict[str, Any], call: Call) -> None:
        self.services = stage.services
        self.passport = passport
        self.call = call
        self.granted = {
            each.get("id") if isinstance(each, dict) else each for each in passport["capabilities"]
        }
        self.packs: set[str] = set()
        self.windows: dict[str, Window] = {}
        self.asks: list[Finding] = []
        self.limits: dict[str, Any] = {}

    def enter(self, pack: str, effect: Effect, *capabilities: str, counts: str = "") -> None:
        """What a permitted program touches is held to a pack's limits, and needs no capability."""
        if effect.by is None and self.granted.isdisjoint(capabilities or [pack]):
            raise _refusal("unknown_capability", f"the passport lacks {(*capabilities, pack)[0]}")
        limits = self.passport["limits"]
        flat = {key: limits[key] for key in LIMITS[pack].split() if key in limits and pack in _FLAT}
        self.limits = limits.get(pack, flat)
        if not isinstance(self.limits, dict):
            raise _refusal("invalid_limit", f"the limits of {pack} must be a map")
        if fault := _unusable(pack, self.limits):
            raise fault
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
                    raise _refusal(
                        "missing_required_context", f"the call does not say what `{key}` limits"
                    )
                if not any(_glob(each).fullmatch(value) for each in allowed):
                    raise _refusal(code, f"{value} is not in `{key}`")

    def at_most(self, key: str, amount: Any, code: str, unit: float = 1) -> None:
        if key in self.limits and type(amount) not in (int, float):
            raise _refusal("missing_required_context", f"the call does not say what `{key}` limits")
        if key in self.limits and amount > self.limits[key] * unit:
            raise _refusal(code, f"the call exceeds `{key}`")

    def timeout(self) -> Any:
        timeout = self.argument("timeout_ms", "timeout")
        milliseconds = "timeout_ms" in self.call.args or self.call.surface in (
            "claude",
            "cursor",
            "opencode",
        )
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
            raise _refusal("command_not_allowed", f"{run} is not in `allowed_commands`")
        line = " ".join(map(str, run.words))
        for pattern in self.limits.get("blocked_patterns", []):
            # A pattern that spans commands, such as `curl*|*sh`, can only be found in the text.
            text = str(self.argument("command")) if re.search(r"[|;&<>]", pattern) else line
            spelled = _glob(" ".join(pattern.lower().split()).replace("*", "**")).pattern
            bounded = rf"(?<!\w){spelled}(?!\w)" if re.fullmatch(r"\w+", pattern) else spelled
            if matches(pattern, run, True) is not False or re.search(
                bounded, " ".join(text.lower().split())
            ):
                raise _refusal("blocked_pattern", f"{run} matches `{pattern}`")
        if capability := _REPOSITORY_RUNS.get(" ".join((run.entry or "", *run.subcommand))):
            base = run.target if capability == "repo.push" else run.flags.get("base")
            self.repository(run, capability, run.flags.get("repo"), base, None, None)

    def paths(self, key: str) -> Iterator[re.Pattern[str]]:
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
            raise _refusal("missing_file_path", f"{effect} is not known before it runs")
        allowed = [*self.paths("allowed_paths")] if self.allowlist("allowed_paths") else []
        blocked = [*self.paths("blocked_paths")]
        for path, written in effect.paths():
            for name in filter(None, (path, written)):
                patterns = self.limits.get("blocked_patterns", [])
                if (reads and _SECRET.search(name)) or any(
                    each in name or fnmatchcase(name, f"*{each}") for each in patterns
                ):
                    raise _refusal("blocked_pattern", f"{name} is blocked")
                if any(each.fullmatch(name) for each in blocked):
                    raise _refusal("path_blocked", f"{name} is in `blocked_paths`")
            if allowed and not any(each.fullmatch(path) for each in allowed):
                raise _refusal("path_not_allowed", f"{path} is not in `allowed_paths`")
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
        return (
            now
            if reads
            else now + len(added.encode(errors="replace"))
            if isinstance(added, str)
            else None
        )

    def host(self, effect: NetEffect) -> None:
        browses = Effect("use", "browser") in self.call.effects
        self.enter(BROWSER if browses else FETCH, effect)
        host = effect.subject
        if host is None:
            if effect.by is None or self.limits:
                raise _refusal("invalid_url", "the host is not known before the call runs")
            return
        if _is_private(host):
            raise _refusal("private_network_destination", f"{host} is not a public address")

        def listed(key: str) -> bool:
            return any(
                host.endswith(f".{each}") or fnmatchcase(host, each)
                for each in map(str.lower, self.limits.get(key, []))
            )

        if listed("blocked_domains"):
            raise _refusal("domain_blocked", f"{host} is in `blocked_domains`")
        if (browses or self.allowlist("allowed_domains")) and not listed("allowed_domains"):
            raise _refusal("domain_not_allowed", f"{host} is not in `allowed_domains`")
        self.among(
            "allowed_methods",
            self.argument("method") or effect.method if effect.by is None else effect.method,
            "method_not_allowed",
        )

    def use(self, effect: Effect, pack: str) -> None:
        argument = self.argument
        if pack == MERGE:
            action = str(argument("action") or self.call.tool)
            capability = (
                "repo.merge"
                if "merge" in action
                else "repo.push"
                if "push" in action
                else "repo.pr.create"
            )
            files, lines = (
                argument("files_changed", "files"),
                [argument("lines_added"), argument("lines_removed")],
            )
            counted = [each for each in lines if type(each) is int]
            size = (
                sum(counted) / 10 if counted else len(files) if isinstance(files, list) else files
            )
            self.repository(
                effect,
                capability,
                argument("repository", "repo"),
                argument("base_branch", "base"),
                files,
                size,
            )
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
                raise _refusal("interactive_browser_unsupported", "a browser may only go to a URL")
        elif pack == IMAGE:
            self.image()

    def image(self) -> None:
        for key in LIMITS[IMAGE].split():
            if self.limits.get(key) in (None, []):
                raise _refusal("invalid_limit", f"`{key}` must be set")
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
