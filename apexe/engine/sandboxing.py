"""Confines a call to the effects that were judged, or else to what the policy allows."""

import asyncio
import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from apexe.core.call import Call, Places
from apexe.core.effects import PathEffect, RunEffect
from apexe.core.paths import is_within
from apexe.runner import confinement
from apexe.runner.confinement import Confinement
from apexe.runner.mounts import HIDDEN, READABLE, WRITABLE, View

_ISOLATED = ("--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL")


@dataclass
class Sandboxing:
    places: Places
    allows: Callable[[Call, PathEffect, bool], bool]
    """With its last argument true, only what is denied outright is not allowed."""
    named_paths: Callable[[], Iterable[str]]
    guarded_paths: Callable[[], Iterable[str]]

    async def confine(self, call: Call, network: bool, prefix: Sequence[str]) -> Confinement | None:
        small = all(
            len(each.entries) < 200 for each in call.effects if isinstance(each, PathEffect)
        )
        if small and self.fits_landlock(call):
            return self.plan(call, network, prefix)
        return await asyncio.to_thread(self.plan, call, network, prefix)

    def fits_landlock(self, call: Call) -> bool:
        runs = (each for each in call.effects if isinstance(each, RunEffect))
        return (
            confinement.has_landlock()
            and all(each.resolved for each in call.effects if each.kind != "net")
            and all(run.contained for run in runs)
        )

    def plan(self, call: Call, network: bool, prefix: Sequence[str]) -> Confinement | None:
        """None if this machine cannot."""
        if self.fits_landlock(call):
            return Confinement(prefix, confinement.judged_grants(call, self.places.home), network)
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
        view.build([*self.named_paths(), *granted], {*self.guarded_paths()}, needed)
        words = [
            bubblewrap,
            *_ISOLATED,
            *["--unshare-net"] * (not network),
            *_terminal(),
            *view.arguments(),
        ]
        # Ctrl-C is ignored on the way in, so that it ends the program and not bubblewrap.
        inner = [
            "--dir",
            call.cwd,
            "--chdir",
            call.cwd,
            "--",
            "/usr/bin/env",
            "--default-signal=INT,QUIT",
            *prefix,
        ]
        return Confinement(
            ["/usr/bin/env", "--ignore-signal=INT,QUIT", *words, *inner], network=network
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
