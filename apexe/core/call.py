"""A tool call on its way through the chain, and what comes back."""

import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from apexe.core.decision import Decision, Finding
from apexe.core.effects import Effect, Traits
from apexe.core.frozen import FrozenDict, freeze

Mode = Literal["run", "host", "dry"]
"""Who runs the tool: apexe, the agent's host once apexe has agreed, or nobody."""


@dataclass(frozen=True, slots=True)
class Caller:
    """Who calls, by a verified token or the command line that started apexe."""

    id: str = "local"
    roles: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Places:
    """What `~`, `$workspace` and `$tmp` stand for. All three are absolute and resolved."""

    home: str
    workspace: str
    tmp: str


@dataclass(frozen=True, slots=True)
class Question:
    """An `ask`, as it is put to a person."""

    key: str
    """Stands for the caller, tool, arguments, folder, effects and policy together."""
    text: str


@dataclass(frozen=True, slots=True)
class Answer:
    granted: bool
    by: str
    seconds: float = 0
    """How long the same call stays granted. With 0, it is granted once."""


Approver = Callable[[Question], Awaitable[Answer]]


@dataclass(slots=True)
class Ledger:
    """What the stages have found so far. Every version of one call shares it."""

    findings: list[Finding] = field(default_factory=list)
    observed: list[Finding] = field(default_factory=list)
    """Findings that are recorded and not enforced."""
    approved_by: str | None = None
    refused_by: str | None = None
    """The name of the stage that refused."""
    attempts: int = 0
    """How often the call has reached the endpoint."""

    @property
    def decision(self) -> Decision:
        return Decision.of(self.findings)


def new_trace_id() -> str:
    return os.urandom(16).hex()


class Call(NamedTuple):
    """One tool call. It never changes: `replace` gives a new one."""

    tool: str
    args: Mapping[str, Any]
    caller: Caller
    cwd: str
    surface: str
    trace_id: str
    ledger: Ledger
    mode: Mode = "run"
    env: Mapping[str, str] = FrozenDict()
    """The environment in which the tool would run."""
    approver: Approver | None = None
    """The surface's way to ask a person, if it has one."""
    effects: tuple[Effect, ...] = ()
    argv: tuple[str, ...] = ()
    """For a module, the exact command line."""
    traits: Traits = Traits()
    """For a module, how this call of it behaves."""
    builtin: bool = False
    """A module, shell text or a host's own tool: it needs no `allow tool`."""
    notes: Mapping[str, Any] = FrozenDict()
    """What a stage tells the stages inside it, and the endpoint."""

    @property
    def dry_run(self) -> bool:
        return self.mode == "dry"

    def replace(self, **changes: Any) -> "Call":
        """A copy with other values. The chain describes it again before the next stage."""
        if "args" in changes:
            changes["args"] = freeze(changes["args"])
        return self._replace(**changes)


@dataclass(frozen=True, slots=True)
class Result:
    """What the tool gave back. It is empty where apexe does not run the tool."""

    stdout: str = ""
    stderr: str = ""
    exit_code: int = 0
    stdout_truncated: bool = False
    stderr_truncated: bool = False
    duration_ms: float = 0
    value: Any = None
    """A structured result, where the tool has one."""
