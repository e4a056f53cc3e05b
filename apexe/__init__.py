"""One policy file for every tool call an AI agent makes."""

__version__ = "0.2.0"

# Names load on first use, so that a command pays only for what it needs.
_HOMES = {
    "apexe.core.call": "Answer Call Caller Next Places Question Result",
    "apexe.core.decision": "Decision Finding Verdict",
    "apexe.core.effects": "Effect NetEffect PathEffect RunEffect Traits Unknown",
    "apexe.core.errors": "ApexeError CallError Failed InvalidCall LoadError Refused",
    "apexe.core.middleware": "Middleware Services Window",
    "apexe.core.text": "printable",
    "apexe.engine": "Engine",
    "apexe.hosts.frameworks.guard": "Guard",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apexe import signals as signals
    from apexe.core.call import Answer, Call, Caller, Next, Places, Question, Result
    from apexe.core.decision import Decision, Finding, Verdict
    from apexe.core.effects import Effect, NetEffect, PathEffect, RunEffect, Traits, Unknown
    from apexe.core.errors import ApexeError, CallError, Failed, InvalidCall, LoadError, Refused
    from apexe.core.middleware import Middleware, Services, Window
    from apexe.core.text import printable
    from apexe.engine import Engine
    from apexe.hosts.frameworks.guard import Guard
else:

    def __getattr__(name):
        from importlib import import_module

        if name == "signals":
            return import_module("apexe.signals")
        for home, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(home), name))
        raise AttributeError(f"module 'apexe' has no attribute {name!r}")


__all__ = [
    "Answer",
    "ApexeError",
    "Call",
    "CallError",
    "Caller",
    "Decision",
    "Effect",
    "Engine",
    "Failed",
    "Finding",
    "Guard",
    "InvalidCall",
    "LoadError",
    "Middleware",
    "NetEffect",
    "Next",
    "PathEffect",
    "Places",
    "Question",
    "Refused",
    "Result",
    "RunEffect",
    "Services",
    "Traits",
    "Unknown",
    "Verdict",
    "Window",
    "printable",
    "signals",
]
