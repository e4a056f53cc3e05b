"""What every store offers. One that cannot be reached raises StateUnavailable."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from apexe.core import middleware
from apexe.core.call import Answer, Caller
from apexe.core.errors import Refused

MAX_PENDING = 1000
"""For each caller."""
TASK_SECONDS = 86400
MAX_LISTED_TASKS = 1000


class StateUnavailable(Refused):
    code = "STATE_UNAVAILABLE"


def too_many_pending() -> Refused:
    return Refused(f"{MAX_PENDING} calls of this caller already wait", code="APPROVAL_DENIED")


@dataclass(frozen=True)
class Pending:
    id: str
    caller: str
    tool: str
    text: str
    asked: float
    expires: float
    approvers: tuple[str, ...] = ()

    def may_answer(self, person: Caller, general: bool) -> bool:
        """`general` is whether the person may answer a question that names no roles."""
        holds = not set(self.approvers).isdisjoint(person.roles) if self.approvers else general
        return holds and person.id != self.caller


class Approvals(middleware.Approvals, Protocol):
    def pending(self) -> list[Pending]: ...

    def answer(self, id: str, answer: Answer, key: str | None = None) -> bool:
        """Whether that question was still waiting, and had that key if one is given."""


class Tasks(Protocol):
    def put(self, owner: str, id: str, content: bytes | None) -> None:
        """None removes it."""

    def get(self, owner: str, id: str) -> bytes | None: ...

    def newest(self, owner: str) -> list[bytes]: ...


class State(NamedTuple):
    approvals: Approvals
    limits: middleware.Limits
    tasks: Tasks
