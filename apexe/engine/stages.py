"""Builds the stages that a policy names, and refuses a chain that is unsafe."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any

from apexe.cache import Cache
from apexe.core.chain import Stage
from apexe.core.errors import LoadError, Position
from apexe.core.middleware import Middleware, Services
from apexe.core.text import did_you_mean
from apexe.documents import misfits
from apexe.plugins import entry_points
from apexe.policy.conditions import compile_condition
from apexe.policy.model import Policy, StageSpec

GROUP = "apexe.middleware"
DEFAULT_CHAIN = (
    *map(StageSpec, ("audit", "failure_log", "acl", "path_guard", "approval")),
    *(StageSpec("circuit_breaker"), StageSpec("retry"), StageSpec("sandbox", {"optional": True})),
)


def chain_specs(policy: Policy) -> list[StageSpec]:
    """The policy's chain, with the path guard put in if it was left out."""
    specs = list(DEFAULT_CHAIN if policy.chain is None else policy.chain)
    names = [spec.name for spec in specs]
    if "path_guard" not in names:
        outside = [n for n, name in enumerate(names) if name in ("audit", "failure_log", "acl")]
        at = max(outside, default=-1) + 1 if "acl" in names else len(names)
        inside = [
            n for n, name in enumerate(names) if name in ("approval", "circuit_breaker", "retry")
        ]
        specs.insert(min([at, *inside]), StageSpec("path_guard", position=policy.chain_position))
    return specs


def build_stages(
    policy: Policy, specs: Sequence[StageSpec], services: Services, cache: Cache
) -> list[Stage]:
    registered = entry_points(GROUP)
    for name, plugin in policy.plugins.items():
        if name in registered:
            raise LoadError(
                f"the middleware `{name}` is already installed",
                plugin.position,
                "choose another name",
            )
    classes = [_find(spec, policy, registered, services) for spec in specs]
    _check_order(policy, specs, classes)
    return [_build(spec, kind, services, cache) for spec, kind in zip(specs, classes, strict=True)]


def _find(
    spec: StageSpec, policy: Policy, registered: dict[str, str], services: Services
) -> type[Middleware]:
    plugin = policy.plugins.get(spec.name)
    if plugin is None and spec.name not in registered:
        names = [*registered, *policy.plugins]
        hint = did_you_mean(spec.name, names) or f"the stages are: {', '.join(names)}"
        raise LoadError(f"unknown stage `{spec.name}`", spec.position, hint)
    reference = plugin.reference if plugin else registered[spec.name]
    position = plugin.position if plugin else spec.position
    where, _, name = reference.rpartition(":")
    if not where:
        raise LoadError(
            "this names no class", position, 'write "./file.py:Class" or "package.module:Class"'
        )
    try:
        module = (
            _from_file(os.path.join(plugin.folder, os.path.expanduser(where)))
            if plugin and where.endswith(".py")
            else import_module(where)
        )
    except (Exception, SystemExit) as error:
        raise LoadError(f"cannot load {where}: {type(error).__name__}: {error}", position) from None
    if module.__file__:
        services.own_paths.add(os.path.abspath(module.__file__))
    found = getattr(module, name, None)
    if not (isinstance(found, type) and issubclass(found, Middleware)):
        hint = (
            did_you_mean(name, vars(module)) if found is None else "derive it from apexe.Middleware"
        )
        raise LoadError(f"{where} has no middleware named `{name}`", position, hint)
    return found


def _from_file(path: str) -> Any:
    name = f"apexe_policy_middleware_{os.fsencode(os.path.abspath(path)).hex()}"
    spec = spec_from_file_location(name, path)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    # From the source each time: bytecode beside it could be stale, or somebody else's.
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), vars(module))
    return module


def _build(spec: StageSpec, kind: type[Middleware], services: Services, cache: Cache) -> Stage:
    def at(*path: object) -> Position | None:
        return spec.option_positions.get(str(path[0]), spec.position) if path else spec.position

    try:
        if spec.options or any(rules.get("required") for rules in kind.schema.values()):
            # Importing Cerberus takes longer than the rest of a load.
            check = partial(misfits, spec.options, kind.schema, noun="option")
            for misfit in cache.get(f"stage-{spec.name}", repr((spec.options, kind.schema)), check):
                raise LoadError(f"{spec.name}: {misfit.message}", at(*misfit.path), misfit.hint)
        middleware = kind(kind.with_defaults(spec.options), replace(services, folder=spec.folder))
    except LoadError as error:
        raise LoadError(error.message, error.position or spec.position, error.hint) from None
    except Exception as error:
        kind_of = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
        raise LoadError(f"{spec.name}: {kind_of}{error}", spec.position) from None
    if spec.condition is None:
        return Stage(spec.name, middleware)
    holds = compile_condition(spec.condition)
    return Stage(spec.name, middleware, lambda call: holds(call, None))


def _check_order(
    policy: Policy, specs: Sequence[StageSpec], classes: Sequence[type[Middleware]]
) -> None:
    acls = [spec for spec in specs if spec.name == "acl"]
    if not acls and (policy.rules or policy.default != "allow"):
        hint = "add `acl`, after `audit`" if policy.rules else "add `acl`, or say `default allow`"
        raise LoadError(
            "this chain has no `acl` stage, so no rule would apply", policy.chain_position, hint
        )
    if policy.managed and all(
        each.condition or each.options.get("mode") == "observe" for each in acls
    ):
        raise LoadError(
            "this machine's managed policy must be enforced", acls[0].position, "add a plain `acl`"
        )
    for index, (outer, outer_class) in enumerate(zip(specs, classes, strict=True)):
        if outer.name == "path_guard" and outer.condition:
            raise LoadError(
                "`path_guard` is always on",
                outer.position,
                "remove `when`, and use its `allow` option",
            )
        for inner, inner_class in zip(specs[index + 1 :], classes[index + 1 :], strict=True):
            if why := _unsafe(outer.name, outer_class.role, inner.name, inner_class.role):
                message = f"`{outer.name}` stands outside `{inner.name}`, so {why}"
                raise LoadError(
                    message, outer.position, f"move `{outer.name}` below `{inner.name}`"
                )


def _unsafe(outer: str, outer_role: str | None, inner: str, inner_role: str | None) -> str | None:
    if outer == "approval" and inner in ("acl", "path_guard"):
        return "it would never see an `ask`"
    if outer == "sandbox" and inner_role in ("guards", "rewrites"):
        return "it would confine a call that is not yet settled"
    if outer_role == "repeats" and inner_role == "guards":
        return (
            "a person could be asked twice" if inner == "approval" else "it would be judged twice"
        )
    if outer_role == "guards" and inner == "audit":
        return "its refusals would not be recorded"
    if outer_role == "guards" and inner_role == "rewrites":
        return "it would not see the call that runs"
    return None
