"""The syntax tree of a bash script."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Literal:
    text: str
    quoted: bool


@dataclass(slots=True)
class Parameter:
    """`$name`, or `${<prefix>name[index]<operator>argument}`."""

    name: str
    quoted: bool
    braced: bool = False
    prefix: str = ""
    index: "Parts | None" = None
    operator: str = ""
    argument: "Parts" = field(default_factory=list)


@dataclass(slots=True)
class Substitution:
    body: "Node"
    quoted: bool
    process: bool = False
    """It is `<(…)` or `>(…)`."""


@dataclass(slots=True)
class Arithmetic:
    parts: "Parts"


Part = Literal | Parameter | Substitution | Arithmetic
Parts = list[Part]
"""One word."""


@dataclass(slots=True)
class Redirect:
    operator: str
    target: Parts
    """For a heredoc, its body."""
    descriptor: str = ""


@dataclass(slots=True)
class Assignment:
    name: str
    value: Parts
    appends: bool = False
    index: Parts | None = None
    items: list[Parts] | None = None
    """The words of `name=(…)`."""


@dataclass(slots=True)
class Simple:
    assignments: list[Assignment]
    words: list[Parts | Assignment]
    """`declare` and its like take assignments among their words."""
    redirects: list[Redirect]


@dataclass(slots=True)
class Sequence:
    nodes: list["Node"]


@dataclass(slots=True)
class AndOr:
    first: "Node"
    rest: list[tuple[str, "Node"]]


@dataclass(slots=True)
class Pipeline:
    nodes: list["Node"]
    negated: bool


@dataclass(slots=True)
class Subshell:
    """`(…)`, or a command in the background."""

    body: "Node"


@dataclass(slots=True)
class Redirected:
    body: "Node"
    redirects: list[Redirect]


@dataclass(slots=True)
class If:
    branches: list[tuple["Node", "Node"]]
    otherwise: "Node | None"


@dataclass(slots=True)
class While:
    condition: "Node"
    body: "Node"


@dataclass(slots=True)
class For:
    name: str
    words: list[Parts] | None
    body: "Node"


@dataclass(slots=True)
class Case:
    subject: Parts
    arms: list[tuple[list[Parts], "Node"]]


@dataclass(slots=True)
class Test:
    """`[[ … ]]`, with its operators among its words."""

    words: list[Parts]


@dataclass(slots=True)
class Compute:
    """`(( … ))`."""

    parts: Parts


@dataclass(slots=True, eq=False)
class Function:
    name: str
    body: "Node"


@dataclass(slots=True)
class LineEnd:
    """Where bash goes on after an error in an expansion has made it abandon a line."""


@dataclass(slots=True)
class Unreadable:
    """The rest of a text that is not bash as we know it."""


Node = (
    Simple
    | Sequence
    | AndOr
    | Pipeline
    | Subshell
    | Redirected
    | If
    | While
    | For
    | Case
    | Test
    | Compute
    | Function
    | LineEnd
    | Unreadable
)
