"""Confines a call to the effects that were judged, or else to what the policy allows."""

import os
import shutil
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from apexe.core.call import Call, Places
from apexe.core.decision import Finding
from apexe.core.effects import Effect, PathEffect, RunEffect
from apexe.core.paths import is_within
from apexe.engine.loop import off_loop
from apexe.policy.judge import Judge
from apexe.runner import confinement
from apexe.runner.confinement import Confinement
from apexe.runner.mounts import HIDDEN, READABLE, WRITABLE, View

_ISOLATED = ("--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL")


class Boundary(Protocol):
    """What the sandbox asks of the path guard."""

    def examine(self, effect: Effect) -> Finding | None: ...

    def guarded_paths(self) -> set[str]: ...

    def host_settings(self) -> set[str]: ...


class Sandboxing:
    def __init__(self, places: Places, judge: Judge, enforcing: bool, guard: Boundary) -> None:
        self.places = places
        self.judge = judge
        self.enforcing = enforcing
        self.guard = guard

    def allows(self, call: Call, effect: PathEffect, granted: bool) -> bool:
        """Where the call was `granted` the path, only what is denied outright is not allowed."""
        outcome = self.judge.paths(call, effect)[0] if self.enforcing else None
        open = not outcome or outcome.verdict == "allow"
        if granted and outcome and not effect.entries:
            open |= outcome.verdict == "ask" or outcome.rule == "default"
        return open and not self.guard.examine(effect)

    async def confine(self, call: Call, network: bool, prefix: Sequence[str]) -> Confinement | None:
        """None if this machine cannot."""
        if not self.fits_landlock(call):
            return await off_loop(self.by_bubblewrap, call, network, prefix)
        grants = partial(confinement.judged_grants, call, self.places.home)
        large = any(len(e.entries) >= 200 for e in call.effects if isinstance(e, PathEffect))
        return Confinement(prefix, await off_loop(grants) if large else grants(), network)

    def fits_landlock(self, call: Call) -> bool:
        runs = (each for each in call.effects if isinstance(each, RunEffect))
        return (
            confinement.has_landlock()
            and all(each.resolved for each in call.effects if each.kind != "net")
            and all(run.contained for run in runs)
        )

    def by_bubblewrap(self, call: Call, network: bool, prefix: Sequence[str]) -> Confinement | None:
        if not (bubblewrap := confinement.bubblewrap()):
            return None
        own = next((each for each in call.effects if isinstance(each, RunEffect)), None)
        granted, needed = self.granted(call)

        def access(path: str, entries: Sequence[str]) -> int:
            given = max(
                (level for each, level in granted.items() if is_within(path, each)),
                default=HIDDEN,
            )
            if not self.allows(
                call, PathEffect("read", path, by=own, entries=tuple(entries)), given > HIDDEN
            ):
                return HIDDEN
            write = PathEffect("write", path, by=own, entries=tuple(entries))
            return WRITABLE if self.allows(call, write, given == WRITABLE) else READABLE

        view = View(access, self.places)
        view.build([*self.judge.named_paths(), *granted], self.guard.guarded_paths(), needed)
        lookouts = view.keep_absent(self.guard.host_settings())
        words = [
            bubblewrap,
            *_ISOLATED,
            *["--unshare-net"] * (not network),
            *_terminal(),
            *view.arguments(),
        ]
        # Ctrl-C is ignored on the way in, so that it ends the program and not bubblewrap.
        inner = ["--dir", call.cwd, "--chdir", call.cwd, "--"]
        inner += ["/usr/bin/env", "--default-signal=INT,QUIT"]
        # Through `nice`, since `env` would take a program such as `./a=b` for an assignment.
        inner += ["/usr/bin/nice", "-n0", "--", *prefix]
        return Confinement(
            ["/usr/bin/env", "--ignore-signal=INT,QUIT", *words, *inner], None, network, lookouts
        )

    def granted(self, call: Call) -> tuple[dict[str, int], dict[str, int]]:
        """The paths that were judged for this call, and those that its programs need."""
        path, name = call.env.get("PATH", ""), call.argv[0]
        program = shutil.which(os.path.join(call.cwd, name) if "/" in name else name, path=path)
        installed = confinement.installation(program or "/bin/sh", path, self.places.home)
        needed = dict.fromkeys((*installed, os.path.realpath("/etc/resolv.conf")), READABLE)
        granted: dict[str, int] = {}
        for effect in call.effects:
            for kind, each in effect.needs if isinstance(effect, RunEffect) else ():
                levels = granted if is_within(each, self.places.workspace) else needed
                levels[each] = max(levels.get(each, 0), READABLE if kind == "read" else WRITABLE)
            # A guess was never put to the default, so it has earned nothing.
            if (
                isinstance(effect, PathEffect)
                and effect.subject
                and (call.ledger.approved_by or not effect.guessed)
            ):
                place = (
                    os.path.dirname(effect.subject) if effect.kind == "delete" else effect.subject
                )
                while effect.kind != "read" and not os.path.exists(place):
                    place = os.path.dirname(place)
                granted[place] = max(
                    granted.get(place, 0), READABLE if effect.kind == "read" else WRITABLE
                )
        return granted, needed


def _terminal() -> list[str]:
    """Where a program could type into our terminal, it is cut off from it."""
    try:
        with open("/proc/sys/dev/tty/legacy_tiocsti") as setting:
            return [] if setting.read().strip() == "0" else ["--new-session"]
    except OSError:
        return ["--new-session"]
