"""One blinker signal for each step of a call, a scan and a policy load.

An observer is a function `(sender, **details)`. Each signal's text names both.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from blinker import ANY, NamedSignal

_Observer = TypeVar("_Observer", bound=Callable[..., Any])


class Signal(NamedSignal):
    def connect(self, receiver: _Observer, sender: Any = ANY, weak: bool = False) -> _Observer:
        """Unlike blinker's, it holds on to the observer, so that a lambda keeps working."""
        return super().connect(receiver, sender, weak)

    def emit(self, sender: object, /, **details: object) -> None:
        """Tell every observer. One that raises is logged, and disturbs nothing else."""
        if not self.receivers:
            return
        for observer in self.receivers_for(sender):
            try:
                observer(sender, **details)
            except Exception as error:
                import logging

                name = getattr(observer, "__qualname__", type(observer).__name__)
                logging.getLogger("apexe").error(
                    "the observer %s of %s raised %s", name, self.name, type(error).__name__
                )


policy_loaded = Signal("policy_loaded", "The engine.")
policy_failed = Signal("policy_failed", "The policy's name; `error`.")

call_received = Signal("call_received", "The call, before it has effects.")
call_described = Signal("call_described", "The call with its effects, again after a rewrite.")
stage_entered = Signal("stage_entered", "The call; `stage`.")
stage_left = Signal("stage_left", "The call; `stage`, and `error` or None.")
call_judged = Signal("call_judged", "The call; the rules' `decision`.")
approval_requested = Signal("approval_requested", "The call; `question`.")
approval_answered = Signal("approval_answered", "The call; `answer`.")
call_started = Signal("call_started", "The call, as it reaches the endpoint.")
call_retried = Signal("call_retried", "The call; the `attempt` that failed, and its `error`.")
breaker_changed = Signal("breaker_changed", "The call; `state`, which is open or closed.")
call_finished = Signal("call_finished", "The call; `result`, `seconds`.")
call_refused = Signal("call_refused", "The call; `error`, `seconds`.")
call_failed = Signal("call_failed", "The call; `error`, `seconds`.")

scan_started = Signal("scan_started", "The program's name.")
scan_probed = Signal("scan_probed", "The program's name; the probe's `argv`.")
scan_finished = Signal("scan_finished", "The program's name; `error` or None.")
