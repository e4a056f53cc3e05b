"""The hook that hosts run, as `python -IS client.py hook HOST [FLAG VALUE]...`.

It starts once for every tool call, so it imports only what is built in, and leaves the work to the
resident process. If that does not answer, it does the work itself.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import posix
import sys

DEADLINE = 20


def finish(status: int, stdout: str, stderr: str) -> None:
    posix.write(wire, stdout.encode())
    posix.write(2, stderr.encode(errors="replace"))
    posix._exit(status)


def ask(request: bytes) -> None:
    """Ends the process if the resident process answers."""
    link = _socket.socket(_socket.AF_UNIX)
    link.settimeout(8)
    # By its bare name, since a socket's path may be no longer than about a hundred bytes.
    posix.chdir(folder)
    link.connect(name)
    link.sendall(request)
    link.shutdown(_socket.SHUT_WR)
    finish(*marshal.loads(b"".join(iter(lambda: link.recv(65536), b""))))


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
    if os.fork() == 0:
        os.setsid()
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
    request = sys.argv[1:], posix.getcwd(), posix.environ, sys.stdin.buffer.read(2**25 + 1)
    for attempt in range(20):
        try:
            ask(marshal.dumps(request))
        except (FileNotFoundError, ConnectionRefusedError, BlockingIOError):
            try:
                start_resident()
            except BlockingIOError:
                __import__("time").sleep(0.005 * attempt)
            except OSError:
                break
        except (OSError, EOFError):
            break
    posix.dup2(2, 1)
    with_packages()
    from apexe.hosts.resident import Resident

    finish(*Resident().answer(*request))


if __name__ == "__main__":
    if sys.argv[1] == "resident":
        with_packages()
        from apexe.hosts.resident import Resident

        Resident().serve(int(sys.argv[2]))
    wire = posix.dup(1)
    folder = posix.environ.get(b"HOME", b"/nonexistent") + b"/.apexe/run"
    # One resident process for each installation.
    name = f"{int.from_bytes((sys.executable + __file__).encode(errors='replace')) % (2**61 - 1):x}"
    main()
