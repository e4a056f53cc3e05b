"""A tool call on its way through the chain, and what comes back."""

import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from apexe.core.decision import Decision, Finding
from apexe.core.effects import Effect, Traits
from apexe.core.errors import CallError
from apexe.core.frozen import FrozenDict

Mode = Literal["run", "host", "dry"]
"""Who runs the tool: apexe, the agent's host once apexe has agreed, or nobody."""


@dataclass(frozen=True, slots=True)
class Caller:
    """Who calls, by a verified token or the command line that started apexe."""

    id: str = "local"
    roles: tuple[str, ...] = ()

    @classmethod
    def from_flags(cls, id: str, roles: str) -> "Caller":
        return cls(id, tuple(filter(None, map(str.strip, roles.split(",")))))

    @classmethod
    def from_json(cls, data: Any) -> "Caller":
        """Raises ValueError unless it looks like `{"id": "ci", "roles": ["dev"]}`."""
        if isinstance(data, Mapping):
            id, roles = data.get("id", "local"), data.get("roles", [])
            if isinstance(roles, list) and all(isinstance(each, str) for each in (id, *roles)):
                return cls(id, tuple(roles))
        raise ValueError(
            "a caller has an `id`, which is text, and `roles`, which is a list of texts"
        )


_LOCAL = Caller()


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
    caller: str
    tool: str
    text: str
    approvers: tuple[str, ...] = ()
    """The roles that may answer. With none, anyone who is trusted to."""


@dataclass(frozen=True, slots=True)
class Answer:
    granted: bool
    by: str
    seconds: float = 0
    """How long the same call stays granted. With 0, it is granted once."""


Approver = Callable[[Question, float], Awaitable[Answer]]
"""Asks a person, and raises TimeoutError if that many seconds pass with no answer."""


@dataclass(slots=True)
class Ledger:
    """What the stages have found about a call as it now stands. A rewrite starts a new one."""

    findings: list[Finding] = field(default_factory=list)
    observed: list[Finding] = field(default_factory=list)
    """Findings that are recorded and not enforced."""
    approved_by: str | None = None
    granted: int = 0
    """How many of the findings that person was shown."""
    fault: CallError | None = None
    """Why the call could not be described. The chain refuses it before the first guard."""
    described: tuple[object, ...] = ()
    """The part of the call that this ledger is about."""
    guards_passed: int = 0
    judged: Decision | None = None
    """The rules' decision, where it was slow and so was made off the event loop."""

    @property
    def decision(self) -> Decision:
        return Decision.of(self.findings, self.observed)

    def grant(self, by: str) -> None:
        """Record that a person has agreed to every `ask` so far."""
        self.approved_by = by
        self.granted = len(self.findings)


class Call(NamedTuple):
    """One tool call. It never changes: `replace` gives a new one."""

    trace_id: str
    ledger: Ledger
    notes: Mapping[str, Any]
    """What a stage tells the stages inside it, and the endpoint."""
    # A change to any field from here on is a rewrite.
    tool: str
    args: Mapping[str, Any]
    caller: Caller
    cwd: str
    surface: str = "library"
    mode: Mode = "run"
    env: Mapping[str, str] = FrozenDict()
    """The environment in which the tool would run."""
    approver: Approver | None = None
    """The surface's way to ask a person, if it has one."""
    endpoint: "Next | None" = None
    """What runs the tool, where it is not a module."""
    launcher: "Next | None" = None
    """What starts `argv`, where its output is not to be captured."""
    server: str = ""
    """What the MCP server behind the endpoint calls itself."""
    effects: tuple[Effect, ...] = ()
    argv: tuple[str, ...] = ()
    """For a module, the exact command line."""
    traits: Traits = Traits()
    """For a module, how this call of it behaves."""
    needs_approval: bool = False
    """For a module, whether its binding says that this call needs a person."""
    builtin: bool = False
    """A module, shell text or a host's own tool: it needs no `allow tool`."""

    @classmethod
    def new(
        cls,
        tool: str,
        args: Mapping[str, Any] | None = None,
        *,
        cwd: str = "/",
        caller: Caller | None = None,
        **fields: Any,
    ) -> "Call":
        trace_id = os.urandom(16).hex()
        given = FrozenDict() if args is None else args
        return cls(trace_id, Ledger(), FrozenDict(), tool, given, caller or _LOCAL, cwd, **fields)

    @property
    def substance(self) -> tuple[object, ...]:
        """Everything that a verdict may depend on."""
        return self[3:]

    @property
    def dry_run(self) -> bool:
        return self.mode == "dry"

    def replace(self, **changes: Any) -> "Call":
        """A copy with other values. The chain describes it again before the next stage."""
        return self._replace(**changes)


@dataclass(frozen=True, slots=True)
class Result:
    """What the tool gave back. It is empty where apexe does not run the tool."""

    stdout: str = ""
    stderr: str = ""
    exit_code: int = 0
    signal: int | None = None
    """The signal that killed the program, in which case `exit_code` is -1."""
    stdout_truncated: bool = False
    stderr_truncated: bool = False
    duration_ms: float = 0
    value: Any = None
    """A structured result, where the tool has one."""


Next = Callable[[Call], Awaitable[Result]]
