"""Whose fault it is: the author of a file, the call, or the program that it started."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from apexe.core.decision import Decision
from apexe.core.text import printable

_EXCERPT = 160


@dataclass(frozen=True)
class Source:
    """The text of a file that a person wrote, under the name that messages use for it."""

    name: str
    text: str = field(repr=False)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")


class Position(NamedTuple):
    """A place in a source. Lines and columns count from 1."""

    source: Source
    line: int
    column: int

    def __str__(self) -> str:
        return f"{printable(self.source.name)}:{self.line}:{self.column}"

    def excerpt(self) -> str:
        """The source line, with a caret under the column."""
        lines = self.source.lines
        line = lines[self.line - 1].replace("\t", " ") if self.line <= len(lines) else ""
        start = max(0, self.column - 1 - _EXCERPT // 2) if len(line) > _EXCERPT else 0
        indent = " " * len(printable(line[start : self.column - 1]))
        return f"    {printable(line[start : start + _EXCERPT])}\n    {indent}^"


class ApexeError(Exception):
    """An error whose text is complete: it is shown without a traceback."""


class LoadError(ApexeError):
    """A policy, binding, overlay or configuration file cannot be used as it stands."""

    def __init__(self, message: str, position: Position | None = None, hint: str = "") -> None:
        super().__init__(message, position, hint)
        self.message = message
        self.position = position
        self.hint = hint

    def __str__(self) -> str:
        text = printable(self.message)
        if self.position:
            text = f"{self.position}: {text}\n{self.position.excerpt()}"
        return f"{text}\nSuggestion: {printable(self.hint)}" if self.hint else text


class CallError(ApexeError):
    """A call gave no result. `code` is safe to log; the text may quote the call's input."""

    code = "GENERAL_INTERNAL_ERROR"
    stage: str | None = None
    """The stage that raised it."""

    def __init__(self, reason: str, *, code: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        if code:
            self.code = code


class Refused(CallError):
    """The call was stopped before it did anything."""

    code = "ACL_DENIED"

    def __init__(
        self, reason: str, *, code: str | None = None, decision: Decision | None = None
    ) -> None:
        super().__init__(reason, code=code)
        self.decision = decision


class InvalidCall(Refused):
    """The call names no tool, or its arguments do not fit the tool or a stated limit."""

    code = "GENERAL_INVALID_INPUT"


class Fault(Refused):
    """apexe, or a middleware, broke. The call is refused, since nothing is known about it."""

    code = "GENERAL_INTERNAL_ERROR"

    def __init__(self, where: str, error: BaseException) -> None:
        super().__init__(printable(f"{where} failed with {type(error).__name__}: {error}"[:500]))


class Failed(CallError):
    """The tool is in ill health: it timed out, or could not be started."""

    code = "MODULE_EXECUTE_ERROR"

    def __init__(self, reason: str, *, code: str | None = None, transient: bool = False) -> None:
        super().__init__(reason, code=code)
        self.transient = transient


def first_error(error: BaseException) -> BaseException:
    """The SDKs' task groups wrap what is raised inside them."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
