"""The effects of one command line, and of everything that it starts."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from apexe.catalog.parser import Invocation, parse_argv
from apexe.core.effects import UNKNOWN, RunEffect, Traits, Unknown, Word
from apexe.core.paths import is_within
from apexe.describe import paths
from apexe.describe.actions import apply_roles, enter_folders
from apexe.describe.environment import steers
from apexe.describe.languages import language
from apexe.describe.run import Launch, Run
from apexe.describe.scene import Scene, Setting
from apexe.describe.selectors import select

_SYSTEM_FOLDERS = {"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin"}
_SYSTEM_FOLDERS |= {"/opt/homebrew/bin"}
_MAX_GUESSES = 64


def describe_command(
    words: Sequence[Word],
    setting: Setting,
    scene: Scene,
    *,
    own: bool = False,
    guessed: bool = False,
) -> Word:
    """Add the command's effects to the scene, and return what it prints."""
    program, budget = words[0], scene.budget
    if not budget.spend("commands") or budget.depth <= 0:
        budget.exhausted = True
        scene.run_unknown()
        return UNKNOWN
    if isinstance(program, Unknown):
        for each in () if program.many else program.among or ():
            describe_command([each, *words[1:]], setting, scene)
        if program.many or not program.among or "" in program.among:
            scene.effects.append(RunEffect("run", None, words=tuple(words)))
        return UNKNOWN
    name, path = program.rpartition("/")[2], None
    caveats = set()
    if "/" in program:
        located = paths.absolute(program, setting)
        path = located and paths.normal(located)
        if not (own or (located and _is_installed(located, setting, scene))):
            caveats.add("path")
    start = len(scene.effects)
    entry, run = scene.catalog.get(name), None
    if entry is None:
        _guess_paths(words[1:], setting, scene)
        effect = RunEffect(
            "run",
            name,
            words=tuple(words),
            path=path,
            env=setting.assigned,
            caveats=frozenset(caveats),
            own=own,
        )
    else:
        run = Run(words, parse_argv(entry, words[1:]), setting, scene)
        run.caveats, run.own = caveats, own
        effect = _catalogued(name, path, run)
    if effect.env:
        effect = _steered(effect, setting, scene)
    if guessed and not effect.caveats:
        effect = replace(effect, guessed=True)
    for caused in scene.effects[start:]:
        # A run is complete only once its effects are, and nobody has seen them yet.
        object.__setattr__(caused, "by", effect)
    scene.effects.insert(start, effect)
    if path and "path" in caveats:
        _describe_linked(path, words, setting, scene)
    return UNKNOWN if run is None else _finish(run, effect.known)


def _steered(effect: RunEffect, setting: Setting, scene: Scene) -> RunEffect:
    steering = {
        f"env:{name}"
        for name, value in effect.env.items()
        if steers(name, value, setting.cwd, scene.places.workspace)
    }
    if not steering:
        return effect
    traits = replace(effect.traits, readonly=False)
    return replace(effect, caveats=effect.caveats | steering, known=False, traits=traits)


def _is_installed(path: str, setting: Setting, scene: Scene) -> bool:
    folder = paths.resolve(os.path.dirname(path), scene)
    if folder in _SYSTEM_FOLDERS:
        return True
    if folder is None or is_within(folder, scene.places.workspace):
        return False
    return folder in setting.env.get("PATH", "").split(":")


def _describe_linked(path: str, words: Sequence[Word], setting: Setting, scene: Scene) -> None:
    """A link to a system program is that program under another name."""
    folder, name = os.path.split(paths.resolve(path, scene) or "")
    if folder in _SYSTEM_FOLDERS and not name.startswith(os.path.basename(path)):
        describe_command([f"{folder}/{name}", *words[1:]], setting, scene, guessed=True)


def _guess_paths(words: Sequence[Word], setting: Setting, scene: Scene) -> None:
    """An unknown program probably reads the files that it is given."""
    for word in words[:_MAX_GUESSES]:
        if isinstance(word, str):
            text = word.partition("=")[2] if word.startswith("-") else word
            path = paths.absolute(text, setting) if text else None
            if path and os.path.isfile(path):
                paths.touch("read", text, setting, scene, paths.Reach(guessed=True))


def _only_about(parsed: Invocation) -> bool:
    if len(parsed.given) != 1 or parsed.operands or parsed.strays:
        return False
    return any(role.action == "about" for role in parsed.given[0][0].roles)


def _catalogued(name: str, path: str | None, run: Run) -> RunEffect:
    scene, entry = run.scene, run.parsed.commands[0]
    start = len(scene.effects)
    if entry.stated and _only_about(run.parsed):
        run.traits = Traits(readonly=True, idempotent=True)
    else:
        enter_folders(run)
        for command in run.parsed.commands:
            if command.language:
                language(command.language)(run)
        apply_roles(run)
    parsed = run.parsed
    if parsed.open_flags and any(command.flags_matter for command in parsed.commands):
        run.unseen()
    understood = not (parsed.strays or run.surplus or parsed.open_subcommand)
    known = entry.stated and understood and not (run.caveats or run.runs_project)
    kinds = {effect.kind for effect in scene.effects[start:] if not effect.guessed}
    traits = run.traits
    changes = bool(run.caveats or run.runs_project or "write" in kinds or "delete" in kinds)
    escalated = any(flag.escalates for flag, _ in parsed.given)
    if changes or escalated or "net" in kinds:
        traits = Traits(
            traits.readonly and not (changes or escalated),
            traits.destructive or escalated,
            traits.idempotent,
            traits.open_world or "net" in kinds,
        )
    return RunEffect(
        "run",
        name,
        words=tuple(run.words),
        path=path,
        entry=entry.name,
        subcommand=parsed.subcommand,
        flags=run.flags,
        operands=tuple(parsed.operands),
        open_subcommand=parsed.open_subcommand,
        open_flags=parsed.open_flags,
        env=run.env,
        caveats=frozenset(run.caveats),
        known=known,
        traits=traits,
        target=run.target,
        find_needs=partial(_needs, run) if entry.needs or run.needs is not tuple else tuple,
        contained=entry.contained and not (run.runs_hooks or "in_place" in run.flags),
        own=run.own,
    )


def _needs(run: Run) -> tuple[tuple[str, str], ...]:
    roles = filter(run.applies, run.parsed.commands[0].needs)
    stated = [(role.action, word) for role in roles for word in select(role, (), run.scene)]
    places = ((kind, paths.absolute(word, run.setting)) for kind, word in (*stated, *run.needs()))
    return tuple((kind, os.path.realpath(path)) for kind, path in places if path)


def _finish(run: Run, known: bool) -> Word:
    for launch in run.launches:
        output = _launch(launch, run.scene)
        if run.output is None and run.passes_output and len(run.launches) == 1:
            run.output = output
    return run.output if known and run.output is not None else UNKNOWN


def _launch(launch: Launch, scene: Scene) -> Word:
    from apexe.describe.shell import describe_shell

    scene.budget.depth -= 1
    try:
        if launch.script is not None:
            return describe_shell(launch.script, launch.setting, scene, launch.words)
        return describe_command(launch.words, launch.setting, scene, guessed=launch.guessed)
    finally:
        scene.budget.depth += 1
