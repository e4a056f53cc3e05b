"""Folds the stages around an endpoint, so that no call can reach it unchecked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from apexe.core import signals
from apexe.core.call import Call, Next, Result
from apexe.core.decision import Decision
from apexe.core.errors import CallError, Fault, Refused
from apexe.core.middleware import Middleware
from apexe.core.text import printable

Condition = Callable[[Call], bool | None]


class Stage(NamedTuple):
    name: str
    middleware: Middleware
    condition: Condition | None = None

    def applies(self, call: Call) -> bool:
        if self.condition is None:
            return True
        holds = self.condition(call)
        # In doubt a guard looks and a record is kept, but nothing is repeated or rewritten.
        return self.middleware.role not in ("repeats", "rewrites") if holds is None else holds


def compose(stages: Sequence[Stage], describe: Callable[[Call], Call], endpoint: Next) -> Next:
    """The chain as one function. `describe` gives a rewritten call its effects and a new ledger."""
    guards = [stage for stage in stages if stage.middleware.role == "guards"]
    inner = _gate(stages, len(guards), endpoint)
    for stage in reversed(stages):
        rank = guards.index(stage) if stage in guards else None
        inner = _link(stage, rank, describe, inner)
    return inner


def _link(stage: Stage, rank: int | None, describe: Callable[[Call], Call], inner: Next) -> Next:
    name, middleware, always = stage.name, stage.middleware, stage.condition is None
    entered, left = signals.stage_entered, signals.stage_left

    async def link(call: Call) -> Result:
        ledger = call.ledger
        if ledger.described != call.substance:
            call = describe(call)
            ledger = call.ledger
        if rank is not None:
            if ledger.fault:
                ledger.fault.stage = "validation"
                raise ledger.fault
            if ledger.guards_passed == rank:
                ledger.guards_passed += 1
        if entered.receivers:
            entered.emit(call, stage=name)
        failure = None
        try:
            result = await (
                middleware(call, inner) if always or stage.applies(call) else inner(call)
            )
            if not isinstance(result, Result):
                raise TypeError("a middleware returns the Result that `await next(call)` gives")
            return result
        except Exception as error:
            failure = _attribute(error, name, call)
            raise failure from error.__cause__
        finally:
            if left.receivers:
                left.emit(call, stage=name, error=failure)

    return link


def _gate(stages: Sequence[Stage], guards: int, endpoint: Next) -> Next:
    watchers = [
        stage
        for stage in stages
        if type(stage.middleware).before_endpoint is not Middleware.before_endpoint
    ]

    async def gate(call: Call) -> Result:
        try:
            _admit(call, guards)
            if not call.dry_run:
                for stage in watchers:
                    if stage.applies(call):
                        stage.middleware.before_endpoint(call)
                signals.call_started.emit(call)
            return await endpoint(call)
        except Exception as error:
            raise _attribute(error, "endpoint", call) from error.__cause__

    return gate


def _admit(call: Call, guards: int) -> None:
    ledger = call.ledger
    if ledger.described != call.substance or ledger.guards_passed < guards:
        raise Refused("the call was changed after a guard had seen it")
    if ledger.fault:
        raise ledger.fault
    for index, finding in enumerate(ledger.findings):
        if finding.verdict == "deny":
            raise Refused(str(finding), decision=ledger.decision)
        if finding.verdict == "ask" and index >= ledger.granted and not call.dry_run:
            reason = f"{finding}; this policy's chain asks nobody"
            raise Refused(reason, code="APPROVAL_DENIED", decision=ledger.decision)


def _attribute(error: Exception, stage: str, call: Call) -> CallError:
    """The error as a caller sees it: with its stage, and a refusal with its evidence."""
    if not isinstance(error, CallError):
        cause, error = error, Fault(f"the {stage} stage", error)
        cause.__cause__, error.__cause__ = None, cause
    if error.stage is None:
        error.stage = stage
    if isinstance(error, Refused) and error.decision is None:
        reason = printable(error.reason)
        broke = reason if isinstance(error, Fault) else ""
        error.decision = Decision("deny", tuple(call.ledger.findings), reason, broke)
    return error
