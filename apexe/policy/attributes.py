"""What a condition can ask about a call and one of its effects."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn

from apexe.core.call import Call
from apexe.core.effects import UNKNOWN, Effect, NetEffect, PathEffect, RunEffect, Unknown
from apexe.core.errors import LoadError
from apexe.core.text import did_you_mean
from apexe.policy.model import PATH_EFFECTS
from apexe.policy.syntax import Name

Getter = Callable[[Call, Effect | None], Any]


class Several(tuple[Any, ...]):
    """The values of a flag that is given more than once. A comparison is sure if all agree."""


def _run(call: Call, effect: Effect | None) -> RunEffect | None:
    if isinstance(effect, RunEffect):
        return effect
    if effect is not None and effect.kind != "tool":
        return effect.by
    return next((each for each in call.effects if isinstance(each, RunEffect) and each.own), None)


def _of_run(get: Callable[[RunEffect], Any]) -> Getter:
    def getter(call: Call, effect: Effect | None) -> Any:
        run = _run(call, effect)
        return run and get(run)

    return getter


def _trait(name: str) -> Getter:
    def getter(call: Call, effect: Effect | None) -> Any:
        run = _run(call, effect)
        if run is None:
            # A proxied tool has traits, and no run.
            return getattr(call.traits, name) if effect is None or effect.kind == "tool" else None
        if getattr(run.traits, name):
            return True
        # Nobody has said that an unknown program is harmless.
        unread = run.entry is None or run.open_subcommand or bool(run.caveats)
        return UNKNOWN if unread and name in ("destructive", "open_world") else False

    return getter


def _target(run: RunEffect) -> Any:
    return Several(run.target) if isinstance(run.target, tuple) else run.target


def _flag(name: str) -> Getter:
    name = name.replace("-", "_")

    def get(run: RunEffect) -> Any:
        values = run.flags.get(name)
        if values is None:
            return UNKNOWN if run.open_flags or run.entry is None else None
        return Several(values) if len(values) > 1 else values[0] if values else True

    return _of_run(get)


def _argument(path: str) -> Getter:
    keys = path.split(".")

    def getter(call: Call, _: Effect | None) -> Any:
        value: Any = call.args
        for key in keys:
            if isinstance(value, Unknown):
                break
            value = value.get(key) if isinstance(value, Mapping) else None
        return value

    return getter


def _variable(name: str) -> Getter:
    def getter(call: Call, effect: Effect | None) -> Any:
        run = _run(call, effect)
        return run and run.env.get(name, call.env.get(name))

    return getter


def _field(kind: type[Effect], name: str) -> Getter:
    return lambda _, effect: getattr(effect, name) if isinstance(effect, kind) else None


ATTRIBUTES: dict[str, Getter] = {
    "caller.id": lambda call, _: call.caller.id,
    "caller.roles": lambda call, _: list(call.caller.roles),
    "tool": lambda call, _: call.tool,
    "surface": lambda call, _: call.surface,
    "known": _of_run(lambda run: run.known),
    **{name: _trait(name) for name in ("readonly", "destructive", "idempotent", "open_world")},
    "target": _of_run(_target),
    "recursive": _field(PathEffect, "recursive"),
    "method": _field(NetEffect, "method"),
    "port": _field(NetEffect, "port"),
}
FAMILIES: dict[str, Callable[[str], Getter]] = {"args": _argument, "flags": _flag, "env": _variable}
ONLY_OF = {"recursive": PATH_EFFECTS, "method": ("net",), "port": ("net",)}


def is_attribute(name: str) -> bool:
    family, _, member = name.partition(".")
    return name in ATTRIBUTES or (family in FAMILIES and bool(member))


def getter(name: str) -> Getter:
    family, _, member = name.partition(".")
    return ATTRIBUTES.get(name) or FAMILIES[family](member)


def refuse_attribute(name: Name, lets: Iterable[str]) -> NoReturn:
    """Raise the error for a name that is neither an attribute nor a `let`."""
    member = name.name.partition(".")[2] or "NAME"
    names = [*ATTRIBUTES, *(f"{family}.{member}" for family in FAMILIES)]
    hint = did_you_mean(name.name, [*names, *lets], 0.7)
    hint = hint or f"put quotes around text; the attributes are: {', '.join(names)}"
    raise LoadError(f"unknown attribute `{name.name}`", name.position, hint)
