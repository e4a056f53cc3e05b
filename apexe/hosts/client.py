"""Hooks, as `python -IS client.py hook HOST [FLAG VALUE]...`, and the shims.

It starts once for every tool call, so it imports only what is built in, and leaves the work to the
resident process. If that does not answer, it does the work itself.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEADLINE = 20


def become(
    program: str, argv: list[str], path: str, grants: list[tuple[str, int]], network: bool
) -> None:
    if grants:
        sys.path.append(f"{__file__.rsplit('/', 2)[0]}/runner")
        __import__("landlock").restrict(grants, network)
    for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python ignores these for itself.
        _signal.signal(number, _signal.SIG_DFL)
    posix.execve(program, argv, posix.environ | {b"PATH": path.encode(errors="surrogateescape")})


def finish(status: int, stdout: str, stderr: str, plan: "Any" = None) -> None:
    if plan:
        _signal.alarm(0)
        posix.chdir(started_in)
        posix.dup2(wire, 1)
    if plan == "ask" and posix.isatty(2):
        with_packages()
        sys.argv[1] = "run"
        __import__("runpy").run_module("apexe", run_name="__main__")
    if isinstance(plan, tuple):
        become(*plan)
    posix.write(wire, stdout.encode())
    posix.write(2, stderr.encode(errors="replace"))
    posix._exit(status)


def ask(request: bytes) -> "Any":
    link = _socket.socket(_socket.AF_UNIX)
    link.settimeout(8)
    # By its bare name, since a socket's path may be no longer than about a hundred bytes.
    posix.chdir(folder)
    link.connect(name)
    link.sendall(request)
    link.shutdown(_socket.SHUT_WR)
    return marshal.loads(b"".join(iter(lambda: link.recv(65536), b"")))


def with_packages() -> None:
    import site

    site.main()
    site.addsitedir(__file__.rsplit("/", 3)[0])


def start_resident() -> None:
    """Whoever gets the lock listens at once, and hands both to the new process."""
    import fcntl
    import os

    os.makedirs(os.path.dirname(folder), 0o700, exist_ok=True)
    os.makedirs(folder, 0o700, exist_ok=True)
    os.chdir(folder)
    lock = os.open(f"{name}.lock", os.O_CREAT | os.O_RDWR, 0o600)
    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    if os.path.lexists(name):
        os.unlink(name)
    listener = _socket.socket(_socket.AF_UNIX)
    listener.bind(name)
    listener.listen(1024)
    if child := os.fork():
        os.waitpid(child, 0)
    else:
        # Twice, so that it is no child of the program that a shim becomes.
        if os.fork():
            os._exit(0)
        os.setsid()
        for descriptor in set(range(3, 256)) - {lock, listener.fileno()}:
            os.closerange(descriptor, descriptor + 1)
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        os.set_inheritable(lock, True)
        os.set_inheritable(listener.fileno(), True)
        _signal.alarm(0)
        os.execv(
            sys.executable, [sys.executable, "-IS", __file__, "resident", str(listener.fileno())]
        )
    listener.close()
    os.close(lock)


def main() -> None:
    _signal.signal(
        _signal.SIGALRM,
        lambda *_: finish(2, "", "apexe: no verdict in time, so this call is blocked"),
    )
    _signal.alarm(DEADLINE)
    payload = sys.stdin.buffer.read(2**25 + 1) if sys.argv[1] == "hook" else b""
    request = sys.argv[1:], started_in, posix.environ, payload
    for attempt in range(20):
        try:
            reply = ask(marshal.dumps(request))
        except (FileNotFoundError, ConnectionRefusedError, BlockingIOError):
            try:
                start_resident()
            except BlockingIOError:
                __import__("time").sleep(0.005 * attempt)
            except OSError:
                break
        except (OSError, EOFError):
            break
        else:
            finish(*reply)
    posix.dup2(2, 1)
    with_packages()
    from apexe.hosts.resident import Resident

    finish(*Resident().answer(*request))


if __name__ == "__main__":
    if sys.argv[1] == "resident":
        with_packages()
        from apexe.hosts.resident import Resident

        Resident().serve(int(sys.argv[2]))
    wire, started_in = posix.dup(1), posix.getcwd()
    folder = posix.environ.get(b"HOME", b"/nonexistent") + b"/.apexe/run"
    # One resident process for each installation.
    name = f"{int.from_bytes((sys.executable + __file__).encode(errors='replace')) % (2**61 - 1):x}"
    main()
