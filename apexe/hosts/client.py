"""Hooks, as `python -IS client.py hook HOST [FLAG VALUE]...`, and the shims.

It is compiled afresh for every tool call, so it is short, imports only what is built in, and leaves
the work to the resident process.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import posix
import sys

DEADLINE = 20


def finish(status: int, stdout: str, stderr: str, plan: object = None) -> None:
    if plan:
        _signal.alarm(0)
        posix.dup2(wire, 1)
    if plan == "ask" and posix.isatty(2):
        posix.chdir(started_in)
        with_packages()
        sys.argv[1] = "run"
        __import__("runpy").run_module("apexe", run_name="__main__")
    if isinstance(plan, tuple):
        sys.path.append(installed_in)
        from apexe.runner import attached

        attached.take_over(*plan)
    posix.write(wire, stdout.encode())
    posix.write(2, stderr.encode(errors="replace"))
    posix._exit(status)


def ask() -> None:
    link = _socket.socket(_socket.AF_UNIX)
    link.settimeout(8)
    # By its bare name, since a socket's path may be no longer than about a hundred bytes.
    posix.chdir(folder)
    link.connect(name)
    link.sendall(marshal.dumps(request))
    link.shutdown(_socket.SHUT_WR)
    reply = marshal.loads(b"".join(iter(lambda: link.recv(65536), b"")))
    link.close()
    finish(*reply)


def with_packages() -> None:
    import site

    site.main()
    site.addsitedir(installed_in)


if __name__ == "__main__":
    installed_in = __file__.rsplit("/", 3)[0]
    if sys.argv[1] == "resident":
        with_packages()
        from apexe.hosts.resident import Resident

        Resident().serve(int(sys.argv[2]))
    wire, started_in = posix.dup(1), posix.getcwd()
    late = "apexe: no verdict in time, so this call is blocked"
    _signal.signal(_signal.SIGALRM, lambda *_: finish(2, "", late))
    _signal.alarm(DEADLINE)
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)  # If ignored, it would lose exit statuses.
    payload = sys.stdin.buffer.read(2**25 + 1) if sys.argv[1] == "hook" else b""
    request = sys.argv[1:], started_in, posix.environ, payload
    folder = posix.environ.get(b"HOME", b"/nonexistent") + b"/.apexe/run"
    # One resident process for each installation.
    name = f"{int.from_bytes((sys.executable + __file__).encode(errors='replace')) % (2**61 - 1):x}"
    try:
        ask()
    except (OSError, EOFError) as error:
        with_packages()
        from apexe.hosts.wake import answer_anyway

        finish(*answer_anyway(error, ask, folder, name, request))
