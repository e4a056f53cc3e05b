"""For middleware authors: run one stage on one call, with no policy and no program."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from apexe.catalog import Catalog, shipped
from apexe.core.call import Answer, Call, Caller, Next, Places, Question, Result
from apexe.core.decision import Decision
from apexe.core.errors import CallError, LoadError, Refused
from apexe.core.frozen import freeze
from apexe.core.middleware import Middleware, Services, Window
from apexe.documents import misfits
from apexe.policy.acl_file import AclFile
from apexe.policy.run_patterns import run_matcher

__all__ = ["Outcome", "make_call", "run_stage"]


@dataclass
class Outcome:
    result: Result | None = None
    error: CallError | None = None
    forwarded: list[Call] = field(default_factory=list)
    """Each call that the stage passed on."""
    records: list[Mapping[str, Any]] = field(default_factory=list)
    """What it wrote to an audit trail."""

    @property
    def refused(self) -> bool:
        return isinstance(self.error, Refused)

    def append(self, record: Mapping[str, Any]) -> None:
        self.records.append(record)

    def take(self, windows: Sequence[Window], dry: bool = False) -> None:
        """No limit is ever reached."""

    def problem(self) -> str:
        return "no program runs in a test of one stage"

    async def confine(self, call: Call, network: bool, prefix: Sequence[str]) -> None:
        """Nothing is confined."""


class _NoApprovals:
    def request(self, question: Question, seconds: float) -> str:
        return "0000000000"

    def remember(self, question: Question, answer: Answer) -> None:
        pass

    def redeem(self, question: Question) -> Answer | None:
        return None


def make_call(
    tool: str = "cli.ls",
    args: Mapping[str, Any] | None = None,
    *,
    caller: Caller | str = "local",
    **fields: Any,
) -> Call:
    """`fields` are any others of a Call, such as `effects` or `mode`."""
    who = Caller(caller) if isinstance(caller, str) else caller
    return Call.new(tool, freeze(args or {}), caller=who, **{"cwd": "/workspace", **fields})


def run_stage(
    middleware: type[Middleware],
    call: Call | None = None,
    *,
    options: Mapping[str, Any] | None = None,
    next: Next | None = None,
) -> Outcome:
    """Check the options as a policy would, and run the stage. `next` stands for all inside it."""
    for misfit in misfits(options or {}, middleware.schema, noun="option"):
        raise LoadError(misfit.message, hint=misfit.hint)
    outcome, places = Outcome(), Places("/home", "/workspace", "/tmp")

    async def recheck(call: Call) -> Decision:
        return call.ledger.decision

    services = Services(
        places,
        "0" * 16,
        lambda call: Decision("allow"),
        recheck,
        _NoApprovals(),
        lambda *_path, **_options: outcome,
        AclFile,
        outcome,
        run_matcher(places, Catalog(shipped.lookup)),
        outcome,
    )
    stage = middleware(middleware.with_defaults(options or {}), services)

    async def inside(call: Call) -> Result:
        stage.before_endpoint(call)
        outcome.forwarded.append(call)
        return await next(call) if next else Result()

    try:
        outcome.result = asyncio.run(stage(call or make_call(), inside))
    except CallError as error:
        outcome.error = error
    return outcome
