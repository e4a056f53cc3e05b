"""Gives a call its effects, whichever kind of tool it names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from apexe.catalog import Catalog
from apexe.catalog.builder import build_argv
from apexe.catalog.modules import Module
from apexe.core.call import Call, Ledger, Places
from apexe.core.effects import UNKNOWN, Effect, PathEffect, RunEffect, Traits, Unknown
from apexe.core.errors import CallError, Fault, InvalidCall
from apexe.core.frozen import freeze
from apexe.core.globs import GlobIndex
from apexe.core.text import did_you_mean, printable
from apexe.describe.command import describe_command
from apexe.describe.scene import Budget, Scene, Setting
from apexe.describe.tool_map import (
    SERVED,
    UNNAMED_SERVER,
    Meaning,
    builtin_meanings,
    server_meanings,
)
from apexe.describe.tools import describe_tool
from apexe.describe.words import ANY_WORDS
from apexe.policy.model import ToolMap

RUN_TOOL = "run"
"""What `apexe run` and the shims call, with `{"argv": [...]}`."""
EFFECT_TOOL = "apexe:effect"
"""A policy's tests call this with `{KIND: SUBJECT}` to have one effect judged."""


class Describer:
    def __init__(
        self,
        modules: Mapping[str, Module],
        maps: Sequence[ToolMap],
        catalog: Catalog,
        places: Places,
    ) -> None:
        self.modules = modules
        self.catalog = catalog
        self.places = places
        self.maps: GlobIndex[list[Meaning]] = GlobIndex()
        for each in maps:
            meanings = [Meaning(kind, (key,), options={"tree": ()}) for kind, key in each.meanings]
            self.maps.setdefault(each.pattern, meanings)

    def describe(self, call: Call, budget: Budget | None = None) -> Call:
        """The call with its effects and a new ledger, which holds any fault."""
        scene = Scene(self.catalog, self.places, budget or Budget(), [Effect("tool", call.tool)])
        ledger = Ledger()
        found: dict[str, Any] = {"argv": (), "builtin": False}
        try:
            if not isinstance(call.args, Mapping):
                raise InvalidCall("a call's arguments must be an object")
            found["args"] = args = freeze(call.args)
            self.fill(call, args, scene, found)
        except CallError as error:
            ledger.fault = error
        except Exception as error:
            ledger.fault = Fault("describing the call", error)
        call = call._replace(ledger=ledger, effects=tuple(scene.effects), **found)
        ledger.described = call.substance
        return call

    def fill(
        self, call: Call, args: Mapping[str, Any], scene: Scene, found: dict[str, Any]
    ) -> None:
        tool, setting = call.tool, Setting(call.cwd, call.env)
        module = self.modules.get(tool) if not call.endpoint else None
        if module:
            module.validate(args)
            argv = build_argv(module, args)
            describe_command(argv, setting, scene, own=True)
            found.update(argv=argv, builtin=True, traits=_traits(module, scene.effects))
            found["needs_approval"] = module.needs_approval(args)
        elif tool == RUN_TOOL and call.surface in ("run", "shim"):
            describe_command(args["argv"], setting, scene)
            found.update(argv=tuple(args["argv"]), builtin=True)
        elif (
            not call.endpoint
            and call.mode != "host"
            and (call.mode == "run" or call.surface in SERVED or tool.startswith("cli."))
        ):
            hint = did_you_mean(tool, self.modules, 0.8)
            message = f"there is no module named {printable(tool[:200])}{hint and f'; {hint}'}"
            raise InvalidCall(message, code="MODULE_NOT_FOUND")
        elif tool == EFFECT_TOOL and call.dry_run:
            _one_effect(args, setting, scene)
        elif meanings := builtin_meanings(tool, call.surface):
            describe_tool(tool, args, meanings, setting, scene)
            found["builtin"] = all(each.action != "gated" for each in meanings)
        elif call.surface == "proxy":
            describe_tool(tool, args, server_meanings(tool, call.server), setting, scene)
        if tool.startswith(f"mcp:{UNNAMED_SERVER}/"):
            scene.effects.append(Effect("tool", None, guessed=True))
        for mapped in self.maps.find(tool):
            describe_tool(tool, args, mapped, setting, scene)

    def outline(self, call: Call) -> Call:
        """A module's call with all that its arguments could change left unknown."""
        unknown: Any = UNKNOWN
        module = self.modules.get(call.tool)
        if module is None:
            return call._replace(effects=(Effect("tool", call.tool),), args=unknown)
        scene = Scene(self.catalog, self.places)
        needed = [Unknown("./") for each in module.command.operands if each.required]
        describe_command(
            [module.binary, *module.words, *needed], Setting(call.cwd, call.env), scene, own=True
        )
        run, *caused = scene.effects
        assert isinstance(run, RunEffect)
        run = replace(run, open_flags=True, operands=(ANY_WORDS,), target=UNKNOWN)
        paths = [
            replace(each, by=run)
            for each in caused
            if isinstance(each, PathEffect) and each.subject is None
        ]
        return call._replace(
            effects=(Effect("tool", call.tool), run, *paths), args=unknown, builtin=True
        )


def _traits(module: Module, effects: Sequence[Effect]) -> Traits:
    runs = [each for each in effects if isinstance(each, RunEffect)]
    stated = module.traits
    return Traits(
        all(run.traits.readonly for run in runs),
        stated.destructive or any(run.traits.destructive for run in runs),
        stated.idempotent and not any(run.caveats or run.traits.destructive for run in runs),
        stated.open_world or any(run.traits.open_world for run in runs),
    )


def _one_effect(args: Mapping[str, Any], setting: Setting, scene: Scene) -> None:
    [(kind, subject)] = args.items()
    if kind in ("use", "tool"):
        scene.effects[:] = [Effect(kind, subject)]  # type: ignore[arg-type]
        return
    describe_tool(
        EFFECT_TOOL, args, [Meaning("shell" if kind == "run" else kind, (kind,))], setting, scene
    )
    scene.effects[:] = [
        each for each in scene.effects if kind != "run" or each.kind == "run" if each.kind != "tool"
    ]
