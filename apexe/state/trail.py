"""The audit trail: append-only JSON lines, each bound to the one before it by a hash.

A record ends in `,"prev":"…","hash":"…"}`, where `hash` is the SHA-256 of the line up to
`,"hash"`. Writers take turns on a lock file, which also remembers the last hash, so that the chain
goes on when the trail is rotated.
"""

import fcntl
import hashlib
import json
import os
import re
import threading
import time
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

FORMAT = 1
GENESIS = "0" * 64
MAX_BYTES = 256 * 2**20
HASHED_END = re.compile(rb',"hash":"([0-9a-f]{64})"\}\r?$')

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_HEAD = b"%020d %020d %s"
_HEAD_SIZE = len(_HEAD % (0, 0, GENESIS.encode()))


class AuditTrail:
    def __init__(self, path: str, *, sync: bool = False, max_bytes: int = MAX_BYTES) -> None:
        self.path = path
        self.sync = sync
        self.max_bytes = max_bytes
        self._threads = threading.Lock()
        self._lock = self._file = self._inode = self._pid = -1

    def append(self, record: Mapping[str, Any]) -> None:
        """Store the record, or raise OSError and leave the trail as it was."""
        start = _encode({"v": FORMAT, "timestamp": _timestamp(), **record})[:-1]
        with self._threads:
            size = self._acquire()
            try:
                size, previous = self._last_hash(size)
                body = f'{start},"prev":"{previous}"'.encode()
                digest = hashlib.sha256(body).hexdigest().encode()
                line = b'%s,"hash":"%s"}\n' % (body, digest)
                if os.write(self._file, line) < len(line):
                    os.ftruncate(self._file, size)
                    raise OSError(0, "the disk is full")
                if self.sync:
                    os.fsync(self._file)
                size += len(line)
                os.pwrite(self._lock, _HEAD % (self._inode, size, digest), 0)
                if size >= self.max_bytes:
                    self._set_aside("")
            finally:
                fcntl.flock(self._lock, fcntl.LOCK_UN)

    def close(self) -> None:
        for descriptor in (self._lock, self._file):
            if descriptor >= 0:
                os.close(descriptor)
        self._lock = self._file = self._inode = self._pid = -1

    __del__ = close

    def _acquire(self) -> int:
        """Lock the file that is at the path now, and return its size."""
        while True:
            # A forked child shares its parent's lock, and so needs one of its own.
            if self._pid == os.getpid():
                fcntl.flock(self._lock, fcntl.LOCK_EX)
                try:
                    status = os.stat(self.path)
                    if status.st_ino == self._inode:
                        return status.st_size
                except OSError:
                    pass
            self._reopen()

    def _reopen(self) -> None:
        self.close()
        os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
        self._lock = os.open(f"{self.path}.lock", os.O_RDWR | os.O_CREAT, 0o600)
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        try:
            if self._is_foreign():
                self._set_aside(".earlier")
            self._file = os.open(self.path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
            self._inode, self._pid = os.fstat(self._file).st_ino, os.getpid()
        finally:
            fcntl.flock(self._lock, fcntl.LOCK_UN)

    def _is_foreign(self) -> bool:
        """Whether something else, such as Rust apexe, wrote the file."""
        try:
            with open(self.path, "rb") as file:
                first = file.read(5)
        except FileNotFoundError:
            return False
        return not b'{"v":'.startswith(first)

    def _set_aside(self, label: str) -> None:
        stem, suffix = os.path.splitext(self.path)
        moment = re.sub("[-:]", "", _timestamp())
        while os.path.lexists(name := f"{stem}{label}.{moment}{suffix}"):
            moment += "_"
        os.rename(self.path, name)

    def _last_hash(self, size: int) -> tuple[int, str]:
        """The size and last hash of the file, once what a killed writer left is tidied."""
        head = os.pread(self._lock, _HEAD_SIZE, 0)
        remembered = head[-64:].decode("ascii", "replace") if len(head) == _HEAD_SIZE else GENESIS
        if size == 0 or head.startswith(_HEAD % (self._inode, size, b"")):
            return size, remembered
        *whole, torn = self._tail(size).split(b"\n")
        if torn and HASHED_END.search(torn):
            size += os.write(self._file, b"\n")
            whole.append(torn)
        elif torn and b'{"v":'.startswith(torn[:5]):
            # Half a record: its writer died, so its program never started.
            size -= len(torn)
            os.ftruncate(self._file, size)
        elif torn:
            size += os.write(self._file, b"\n")
        last = HASHED_END.search(whole[-1]) if whole else None
        return size, last[1].decode() if last else remembered

    def _tail(self, size: int) -> bytes:
        """The end of the file, with at least its last whole line."""
        length = 4096
        while True:
            tail = os.pread(self._file, length, max(0, size - length))
            if length >= size or tail.count(b"\n") > 1:
                return tail
            length *= 8


_open_trails: WeakValueDictionary[object, AuditTrail] = WeakValueDictionary()


def open_trail(path: str, **options: Any) -> AuditTrail:
    """Shared, since an engine that was replaced holds on to its files until it is collected."""
    return _open_trails.setdefault((path, *sorted(options.items())), AuditTrail(path, **options))


def _timestamp() -> str:
    seconds, milliseconds = divmod(time.time_ns() // 10**6, 1000)
    return f"{_second(seconds)}.{milliseconds:03}Z"


@lru_cache(1)
def _second(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
