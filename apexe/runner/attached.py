"""Runs a program on our own streams, terminal and signals, for `apexe run` and the shims.

A shim imports this, so it imports only what is built in.
"""

import _signal  # type: ignore[import-not-found]
import posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from apexe.runner.intruders import Lookout

Launch = tuple[str, list[str], dict[str, str], str, list[tuple[str, int]], bool]
"""The program's file, its argv, environment and folder; Landlock's grants; whether TCP is open."""

CANNOT_RUN, NOT_FOUND = 126, 127
_FROM_TERMINAL = (_signal.SIGINT, _signal.SIGQUIT)
_FORWARDED = (*_FROM_TERMINAL, _signal.SIGTERM, _signal.SIGHUP, _signal.SIGUSR1, _signal.SIGUSR2)


def become(launch: Launch) -> None:
    """Never returns."""
    program, argv, env, cwd, grants, network = launch
    status = CANNOT_RUN
    try:
        posix.chdir(cwd)
        if grants:
            from apexe.runner import landlock

            landlock.enforce(landlock.ruleset_of(grants, network))
        for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python ignores these for itself.
            _signal.signal(number, _signal.SIG_DFL)
        posix.execve(program, argv, env)
    except OSError as error:
        status = NOT_FOUND if isinstance(error, FileNotFoundError) else status
        posix.write(2, f"apexe: {argv[0]!r}: {error.strerror}\n".encode(errors="replace"))
    finally:
        posix._exit(status)


def supervise(launch: Launch, lookouts: "Iterable[Lookout]") -> int:
    """Its exit status, or minus the signal that killed it."""
    from apexe.runner.intruders import set_aside

    # Held back until they can be forwarded.
    mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, _FORWARDED)
    if child := posix.fork():
        typed = _FROM_TERMINAL if terminal_is_ours() else ()
        for each in _FORWARDED:
            _signal.signal(each, lambda got, _: _forward(child, got, got in typed))
    _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)
    if not child:
        become(launch)
    status = posix.waitstatus_to_exitcode(posix.waitpid(child, 0)[1])
    if said := set_aside(lookouts):
        posix.write(2, said.encode(errors="replace"))
    return status


def take_over(launch: Launch, lookouts: "Iterable[Lookout]") -> None:
    """Ends as the program does. A shim stays behind only if it has something to look out for."""
    if not lookouts:
        become(launch)
    posix._exit(end_like(supervise(launch, lookouts)))


def end_like(status: int) -> int:
    """To die of the program's signal is what tells a shell to stop its script too."""
    if status < 0:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if -status != _signal.SIGKILL:
            _signal.signal(-status, _signal.SIG_DFL)
        posix.kill(posix.getpid(), -status)
    return status


def terminal_is_ours() -> bool:
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return posix.tcgetpgrp(terminal.fileno()) == posix.getpgrp()
    except OSError:
        return False


def _forward(pid: int, number: int, typed: bool) -> None:
    """To the program, which under bubblewrap is the child of two waiting processes."""
    import contextlib

    with contextlib.suppress(OSError, IndexError):
        while posix.readlink(f"/proc/{pid}/exe").endswith("/bwrap"):
            with open(f"/proc/{pid}/task/{pid}/children") as children:
                pid = int(children.read().split()[0])
    with contextlib.suppress(ProcessLookupError):
        if not typed:
            posix.kill(pid, number)
        # The terminal has sent it to our own group. bubblewrap may have made another.
        elif (group := posix.getpgid(pid)) != posix.getpgrp():
            posix.killpg(group, number)
