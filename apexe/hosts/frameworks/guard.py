"""What the frameworks' adapters share, and a decorator for any function."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

from apexe.core.call import Caller
from apexe.core.errors import ApexeError, Fault, Refused
from apexe.engine import Engine
from apexe.policy.loader import DEFAULT

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Guard:
    """Takes a framework's tool calls through the chain. An edited policy applies to the next."""

    def __init__(
        self,
        policy: Engine | str | os.PathLike[str] = DEFAULT,
        workspace: str | os.PathLike[str] = ".",
        *,
        caller: Caller | None = None,
        surface: str = "library",
    ) -> None:
        self.engine = policy if isinstance(policy, Engine) else Engine.load(policy, workspace)
        self.fields = {"caller": caller, "surface": surface}

    def current(self) -> Engine:
        if self.engine.changed():
            self.engine = self.engine.reloaded()
        return self.engine

    def refusal(self, tool: str, args: Any) -> Refused | None:
        """Why the tool must not run. A fault of apexe's own is such a reason."""
        try:
            self.current().admit(tool, args, **self.fields)
        except Exception as error:
            return _as_refusal(error)
        return None

    async def arefusal(self, tool: str, args: Any) -> Refused | None:
        try:
            await self.current().aadmit(tool, args, **self.fields)
        except Exception as error:
            return _as_refusal(error)
        return None

    def __call__(self, function: _Function, name: str = "") -> _Function:
        """As a decorator: the function raises Refused instead of running."""
        signature, tool = inspect.signature(function), name or function.__name__

        def arguments(*args: Any, **kwargs: Any) -> dict[str, Any]:
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            named = {**bound.kwargs, **bound.arguments}
            return {
                key: os.fspath(value) if isinstance(value, os.PathLike) else value
                for key, value in named.items()
            }

        @functools.wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            if refusal := self.refusal(tool, arguments(*args, **kwargs)):
                raise refusal
            return function(*args, **kwargs)

        @functools.wraps(function)
        async def awaited(*args: Any, **kwargs: Any) -> Any:
            if refusal := await self.arefusal(tool, arguments(*args, **kwargs)):
                raise refusal
            return await function(*args, **kwargs)

        return cast(_Function, awaited if inspect.iscoroutinefunction(function) else guarded)


def _as_refusal(error: Exception) -> Refused:
    if isinstance(error, ApexeError):
        return error if isinstance(error, Refused) else Refused(str(error))
    return Fault("apexe", error)
