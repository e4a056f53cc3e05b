"""One hook call, from a host's payload to its reply. Whatever goes wrong, the reply denies."""

import contextlib
import json
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from apexe.core.call import Answer, Caller, Question
from apexe.core.errors import ApexeError, Fault, LoadError, Refused
from apexe.describe.tool_map import UNNAMED_SERVER
from apexe.engine import Engine
from apexe.hosts import host_named
from apexe.hosts.host import Event, Host, Malformed, Payload, Reply
from apexe.policy.loader import DEFAULT

MAX_PAYLOAD_BYTES = 32 * 2**20
_HOSTS_PROMPT = "the host's prompt"

Engines = Callable[[str, str, Mapping[str, str]], Engine]
"""Gives the engine for a policy, a workspace and an environment."""


class Request(NamedTuple):
    words: Sequence[str]
    """`hook HOST`, then pairs of a flag and its value."""
    cwd: str
    env: Mapping[str, str]
    stdin: bytes


def answer(request: Request, engines: Engines) -> Reply:
    host: Host = Host()
    payload: Payload = {}
    try:
        host = host_named(request.words[1])
        try:
            payload = _parse(request.stdin)
            host = host_named("cursor") if "cursor_version" in payload else host
            event = host.read(payload, request.env)
        except (Malformed, LoadError, ValueError, RecursionError) as error:
            with contextlib.suppress(ApexeError):  # So that the trail has this refusal too.
                _judge(host, Event("(malformed)", []), request, engines)
            raise Refused(f"the host's payload cannot be read: {error}") from None
        return _judge(host, event, request, engines) if event else host.passes()
    except ApexeError as error:
        return host.denies(f"apexe: {error}", payload)
    except (Exception, SystemExit) as error:
        return host.denies(f"apexe: {Fault('the hook', error)}", payload)


def _parse(stdin: bytes) -> Payload:
    if len(stdin) > MAX_PAYLOAD_BYTES:
        raise Malformed(f"it is larger than {MAX_PAYLOAD_BYTES >> 20} MiB")
    payload = json.loads(stdin)
    if not isinstance(payload, dict):
        raise Malformed("it is not a JSON object")
    return payload


def _judge(host: Host, event: Event, request: Request, engines: Engines) -> Reply:
    options = dict(zip(request.words[2::2], request.words[3::2], strict=True))
    if options.get("--defer") == "mcp" and event.tool.startswith(f"mcp:{UNNAMED_SERVER}/"):
        return host.passes()
    workspace = options.get("--workspace") or event.project or request.cwd
    engine = engines(options.get("--policy", DEFAULT), workspace, request.env)
    caller = Caller.from_flags(options.get("--caller", "local"), options.get("--roles", ""))
    fields = {"cwd": event.cwd or None, "env": request.env, "surface": host.name, "caller": caller}
    if event.repeated:
        decision = engine.check(event.tool, event.args, **fields)
        if decision.verdict == "deny":
            raise Refused(decision.reason)
        return host.passes()
    asked: list[Question] = []

    async def leave_to_host(question: Question, timeout: float) -> Answer:
        asked.append(question)
        return Answer(True, _HOSTS_PROMPT)

    decision = engine.admit(
        event.tool, event.args, approver=leave_to_host if host.prompts else None, **fields
    )
    return host.asks(f"apexe: {decision.reason}") if asked else host.passes()
