"""Keeps what is slow to parse, so that a short-lived process need not parse it again."""

import contextlib
import os
import pickle
import stat
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

_T = TypeVar("_T")


@cache
def _code_stamp() -> tuple[object, ...]:
    """Changes with the code that reads, and the classes that hold, what is kept."""
    package = os.path.dirname(__file__)
    folders = (os.path.join(package, name) for name in ("", "core", "catalog", "policy", "scanner"))
    files = (entry for folder in folders for entry in os.scandir(folder) if entry.is_file())
    return package, max(entry.stat().st_ctime_ns for entry in files)


def file_stamp(path: str) -> tuple[object, ...]:
    status = os.stat(path)
    return path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Cache(NamedTuple):
    """It never causes a failure: what cannot be read is built again, and not kept if need be."""

    folder: str

    def get(self, name: str, key: object, build: Callable[[], _T]) -> _T:
        kept: _T | None = self.find(name, key)
        return self.put(name, key, build()) if kept is None else kept

    def find(self, name: str, key: object) -> Any:
        """What was put under this name and key, or None."""
        with contextlib.suppress(Exception), open(self.path(name), "rb") as file:
            status = os.fstat(file.fileno())
            # Loading it runs code, so nobody else may have written it.
            private = status.st_uid == os.getuid() and not status.st_mode & 0o022
            if private and pickle.load(file) == (_code_stamp(), key):
                return pickle.load(file)
        return None

    def put(self, name: str, key: object, value: _T) -> _T:
        with contextlib.suppress(OSError, RecursionError):
            content = pickle.dumps((_code_stamp(), key)) + pickle.dumps(value)
            os.makedirs(os.path.dirname(self.folder), mode=0o700, exist_ok=True)
            write_atomically(self.path(name), content, 0o600)
        return value

    def path(self, name: str) -> str:
        return os.path.join(self.folder, f"{name.replace('/', '%')[-200:]}.pickle")


def write_atomically(path: str, content: bytes, mode: int = 0o666) -> None:
    """A reader sees the old file or the new one. A link is written through, and a mode is kept."""
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = os.path.join(os.path.dirname(path), f".{os.urandom(6).hex()}.tmp")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            if mode == 0o666 and os.path.exists(path):
                os.fchmod(file.fileno(), stat.S_IMODE(os.stat(path).st_mode))
            file.write(content)
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)
