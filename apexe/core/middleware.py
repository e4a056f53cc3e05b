"""What a middleware is, and what it is handed."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Protocol

from apexe.core.call import Answer, Call, Next, Places, Question, Result
from apexe.core.decision import Decision, Finding
from apexe.core.effects import RunEffect

Role = Literal["observes", "rewrites", "guards", "repeats"]


class Approvals(Protocol):
    def request(self, question: Question, seconds: float) -> str:
        """Leave a question for a person to answer within `seconds`, and return its id."""

    def remember(self, question: Question, answer: Answer) -> None:
        """Keep a grant that was given for a stretch of time."""

    def redeem(self, question: Question) -> Answer | None:
        """The answer that waits for this question. A grant for one use is used up."""


@dataclass(frozen=True)
class Window:
    """At most so many uses of a key in any stretch of that many seconds."""

    key: str
    most: float
    seconds: float


class Limits(Protocol):
    def take(self, windows: Sequence[Window], dry: bool = False) -> tuple[Window, float] | None:
        """Count one use in each window. If one is full, count none, and say how long to wait."""


class Confiner(Protocol):
    def problem(self) -> str:
        """Why this machine cannot confine every program, or the empty string."""

    async def confine(self, call: Call, network: bool, prefix: Sequence[str]) -> object | None:
        """What to put in the call's notes as "confinement". None if this machine cannot."""


class Trail(Protocol):
    def append(self, record: Mapping[str, Any]) -> None:
        """Store the record, or raise OSError."""


@dataclass
class Services:
    """The engine's side of a middleware."""

    places: Places
    policy_digest: str
    judge: Callable[[Call], Decision]
    """Applies the policy's rules to a call's effects."""
    recheck: Callable[[Call], Awaitable[Decision]]
    """Describes a call afresh, and takes it through the chain as a dry run."""
    approvals: Approvals
    open_trail: Callable[..., Trail]
    """Takes a path, or None for the configured one."""
    load_acl: Callable[[str], Callable[[Call], Finding]]
    """Reads an `acl.yaml` of Rust apexe."""
    limits: Limits
    matches_run: Callable[[str, RunEffect, bool], bool | None]
    """Whether a `run` pattern, as one that tightens or not, must match. None if it only may."""
    sandbox: Confiner
    own_paths: set[str] = field(default_factory=set)
    """What the guard itself is made of. A stage adds the files that it loads."""
    denied_paths: tuple[str, ...] = ()
    allowed_paths: tuple[str, ...] = ()
    folder: str = "/"
    """The folder of the file that names this stage, for relative paths in its options."""


class Middleware:
    """One stage of the chain. One instance serves every call, so keep a call's state in locals."""

    schema: ClassVar[Mapping[str, Any]] = {}
    """Its options, as a Cerberus schema. Durations arrive as seconds, and sizes as bytes."""
    role: ClassVar[Role | None] = None
    """Decides where in a chain it may stand."""
    wraps_execution: ClassVar[bool] = False
    """It stands aside unless apexe itself runs the tool."""
    waits: ClassVar[bool] = True
    """If false, it awaits nothing but `next` and its services, and so needs no event loop."""

    def __init__(self, options: Mapping[str, Any], services: Services) -> None:
        self.options = options
        self.services = services
        self.setup()

    @classmethod
    def with_defaults(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        defaults = {
            key: rules["default"] for key, rules in cls.schema.items() if "default" in rules
        }
        return defaults | dict(options)

    def setup(self) -> None:
        """Runs once, when the policy loads. Raise ValueError to reject the options."""

    async def __call__(self, call: Call, next: Next) -> Result:
        return await next(call)

    def before_endpoint(self, call: Call) -> None:
        """Runs when every stage has agreed, just before the tool does. Raising refuses the call."""
