"""The first observer: one line on standard error for each call. It never shows an argument."""

import logging
import sys
import time
from functools import lru_cache

from apexe.core import signals
from apexe.core.call import Answer, Call, Result
from apexe.core.errors import CallError, Refused
from apexe.core.text import printable

_LEVELS = {"trace": 5, "debug": 10, "info": 20, "warn": 30, "error": 40, "off": 100}
_log = logging.getLogger("apexe")


class _Brief(logging.Formatter):
    """The SDKs log a traceback, and the sender's own words, for each malformed request."""

    def format(self, record: logging.LogRecord) -> str:
        text = record.getMessage().partition("\n")[0][:200]
        cause = (
            f" ({record.exc_info[0].__name__})" if record.exc_info and record.exc_info[0] else ""
        )
        return _line(record.levelno, f"{record.name}: {printable(text)}{cause}")


def start(level: str, calls: bool = True) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%H:%M:%S"))
    _log.handlers, _log.propagate = [handler], False
    _log.setLevel(_LEVELS[level])
    if not _log.isEnabledFor(logging.DEBUG):
        brief = logging.StreamHandler(sys.stderr)
        brief.setFormatter(_Brief())
        for sdk in map(logging.getLogger, ("a2a", "mcp")):
            sdk.handlers, sdk.propagate = [brief], False
    if calls and _log.isEnabledFor(logging.INFO):
        signals.call_finished.connect(_finished)
        signals.call_refused.connect(_refused)
        signals.approval_answered.connect(_answered)
    if _log.isEnabledFor(logging.DEBUG):
        signals.stage_entered.connect(_entered)
    signals.call_retried.connect(_retried)
    signals.breaker_changed.connect(_breaker)


@lru_cache(8)
def _prefix(second: int, level: int) -> str:
    return f"{time.strftime('%H:%M:%S', time.localtime(second))} {logging.getLevelName(level)}"


def _line(level: int, text: str) -> str:
    return f"{_prefix(int(time.time()), level)} {text}"


def _say(level: int, call: Call, text: str) -> None:
    # Written directly: a log record would take longer than the whole chain.
    if _log.isEnabledFor(level):
        who, tool = printable(call.caller.id[:200]), printable(call.tool[:200])
        sys.stderr.write(_line(level, f"{who} {tool}: {text}\n"))


def _finished(call: Call, result: Result, seconds: float) -> None:
    outcome = f"exit {result.exit_code}" if call.mode == "run" else "allowed"
    _say(logging.INFO, call, f"{outcome} in {seconds * 1000:.0f} ms")


def _refused(call: Call, error: CallError, seconds: float) -> None:
    deciding = error.decision.deciding if isinstance(error, Refused) and error.decision else None
    _say(logging.INFO, call, f"refused by {printable(deciding.rule) if deciding else error.stage}")


def _answered(call: Call, answer: Answer) -> None:
    _say(
        logging.INFO,
        call,
        f"{'approved' if answer.granted else 'declined'} by {printable(answer.by)}",
    )


def _entered(call: Call, stage: str) -> None:
    _say(logging.DEBUG, call, f"enters {stage}")


def _retried(call: Call, attempt: int, error: CallError) -> None:
    _say(logging.WARNING, call, f"attempt {attempt} failed with {error.code}; trying again")


def _breaker(call: Call, state: str) -> None:
    _say(logging.WARNING, call, f"the circuit is {state}")
