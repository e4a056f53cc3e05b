"""How a program is to be confined."""

import os
import shutil
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from apexe.core.call import Call
from apexe.core.effects import PathEffect, RunEffect
from apexe.core.errors import Failed
from apexe.core.paths import is_within
from apexe.runner import landlock
from apexe.runner.attached import Launch
from apexe.runner.intruders import Lookout
from apexe.runner.landlock import READ, READ_DIR, READ_FILE, TRUNCATE, WRITE, WRITE_FILE, Grants

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix", "/snap")
# Not the whole of /etc, since Landlock cannot leave its secrets out.
_SETTINGS = "ld.so.cache passwd group nsswitch.conf localtime hosts resolv.conf ssl/certs gitconfig"
_DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom", "/dev/tty")
_BESIDE_BIN = ("lib", "lib64", "libexec", "include", "versions", "pyvenv.cfg")


class Confinement(NamedTuple):
    prefix: Sequence[str] = ()
    """A command that the program is started through."""
    grants: Grants | None = None
    """If given, Landlock allows these and the `common_grants`, and nothing else."""
    network: bool = True
    lookouts: Sequence[Lookout] = ()


UNCONFINED = Confinement()


def confinement_of(call: Call) -> Confinement:
    found: Confinement = call.notes.get("confinement") or UNCONFINED
    return found


def launch_of(call: Call) -> Launch:
    """The call as plain data, which a shim can be sent."""
    prefix, grants, network, _ = confinement_of(call)
    name, *_ = argv = [*prefix, *call.argv]
    program = name if "/" in name else shutil.which(name, path=call.env.get("PATH"))
    if not program:
        raise Failed(f"{name}: command not found", code="MODULE_NOT_FOUND")
    granted = [] if grants is None else common_grants() + grants
    return program, argv, dict(call.env), call.cwd, granted, network


@cache
def bubblewrap() -> str | None:
    """Its path, if it works here."""
    program = shutil.which("bwrap", path="/usr/bin:/usr/local/bin:/bin")
    if not program:
        return None
    trial = [program, "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--proc", "/proc"]
    trial += ["/usr/bin/env", "--default-signal=INT", "/bin/true"]
    silent = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
    try:
        _, status = os.waitpid(os.posix_spawn(program, trial, {}, file_actions=silent), 0)
    except ChildProcessError:  # SIGCHLD is ignored. If bubblewrap then fails, nothing runs.
        return program
    return None if status else program


@cache
def has_landlock() -> bool:
    return landlock.version() >= 3


def support() -> str:
    if bubblewrap():
        return (
            "programs are confined by bubblewrap" + ", and known ones by Landlock" * has_landlock()
        )
    if has_landlock():
        return (
            "known programs are confined by Landlock; others run unconfined, for want of bubblewrap"
        )
    return "programs run unconfined, since this machine has neither Landlock nor bubblewrap"


@lru_cache(256)
def installation(program: str, path: str, home: str) -> tuple[str, ...]:
    """What a program, and those on PATH, need in order to start."""
    folders = {
        *filter(os.path.isabs, path.split(":")),
        os.path.dirname(os.path.realpath(program)),
    } - {home, "/"}
    found = {os.path.realpath(program), f"{home}/.rustup"}
    while folders:
        folder = folders.pop()
        if os.path.basename(folder) in ("bin", "shims", "sbin", ".bin") and folder not in found:
            found |= {
                folder,
                *(os.path.join(os.path.dirname(folder), each) for each in _BESIDE_BIN),
            }
            if os.path.lexists(python := f"{folder}/python3"):
                folders.add(os.path.dirname(os.path.realpath(python)))
    present = map(os.path.realpath, filter(os.path.exists, found))
    return tuple(sorted({each for each in present if not is_within(each, *SYSTEM)}))


@cache
def common_grants() -> Grants:
    """What every program needs in order to start."""
    readable = (*SYSTEM, "/proc", "/sys", *(f"/etc/{each}" for each in _SETTINGS.split()))
    resolved = {
        each
        for each in map(os.path.realpath, readable)
        if os.path.exists(each) and not each.startswith("/usr/")
    }
    grants = [(each, READ if os.path.isdir(each) else READ_FILE) for each in resolved]
    return grants + [(each, READ_FILE | WRITE_FILE | TRUNCATE) for each in _DEVICES]


def judged_grants(call: Call, home: str) -> Grants:
    """The effects that were judged, and what the programs' entries say that they need."""
    grants: Grants = []
    for effect in call.effects:
        if isinstance(effect, PathEffect) and effect.subject:
            grants += _grants_of(effect, effect.subject)
        elif isinstance(effect, RunEffect):
            needs = effect.needs
            grants += ((path, READ | WRITE * (kind == "write")) for kind, path in needs)
            # What needs more than its own files, such as git for its hooks, starts other programs.
            program = str(effect.words[0])
            if not os.path.isabs(program):
                program = shutil.which(program, path=call.env.get("PATH")) or "/bin/sh"
            path = call.env.get("PATH", "") if needs else ""
            grants += ((each, READ) for each in installation(program, path, home))
    return grants


def _grants_of(effect: PathEffect, path: str) -> Iterator[tuple[str, int]]:
    if effect.kind == "read":
        yield path, READ_DIR if os.path.isdir(path) else READ_FILE
        files = (f"{path}/{entry}" for entry in effect.entries)
        yield from ((each, READ_FILE) for each in files if not os.path.isdir(each))
        return
    # The right to make, replace or remove a name is a right on its folder.
    while not os.path.isdir(path := os.path.dirname(path)):
        pass
    yield path, WRITE
