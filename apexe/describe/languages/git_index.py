"""git's index: which files it holds, and whether the work tree still has them unchanged."""

import os
import stat
import struct
from collections.abc import Iterable, Iterator
from itertools import islice

_MAX_BYTES = 64 * 2**20
_MAX_HASHED = 2**20
_STAT = struct.Struct(">IIII8xI8xI")
"""An entry starts with its ctime and mtime, in seconds and nanoseconds, its mode and its size."""
_SUBMODULE = 0o160000
# The high bytes of an entry's flags, and of its extended flags.
_ASSUME_UNCHANGED, _EXTENDED, _UNMERGED = 0x80, 0x40, 0x30
_SKIP_WORKTREE = 0x40


def _bitmap(data: bytes, at: int, limit: int) -> tuple[list[int], int]:
    """The set bits of an EWAH bitmap, and where it ends."""
    [count] = struct.unpack_from(">I", data, at + 4)
    words = iter(struct.unpack_from(f">{count}Q", data, at + 8))
    bits: list[int] = []
    position = 0
    for marker in words:
        # A marker gives a run of equal words, and the number of literal words that follow it.
        end = position + 64 * (marker >> 1 & 0xFFFFFFFF)
        bits += range(position, min(end, limit)) if marker & 1 else ()
        position = end
        for word in islice(words, marker >> 33):
            bits += (position + bit for bit in range(64) if word >> bit & 1)
            position += 64
        if position > limit + 64:
            raise ValueError(position)
    return bits, at + 12 + 8 * count


class Index:
    def __init__(self, path: str, algorithm: str) -> None:
        self.algorithm = algorithm
        self.flags_at = _STAT.size + (32 if algorithm == "sha256" else 20)
        self.content = b""
        self.written = 0
        self.files: dict[str, int] = {}
        """Where each file's entry starts, by its path from the repository's top."""
        self.compared: dict[str, bool] = {}
        """Whether a file has changed, for those that a call has looked at."""
        self.complete = True
        """False if it may hold other files as well."""
        if os.path.isfile(path):
            try:
                self.load(path)
            except (OSError, ValueError, IndexError, struct.error):
                self.complete = False

    def load(self, path: str) -> None:
        self.written = os.stat(path).st_mtime_ns
        entries, link = self.read(path)
        size = self.flags_at - _STAT.size
        if any(link[:size]):
            # A split index deletes and replaces entries of a shared one, and then adds its own.
            shared, _ = self.read(f"{os.path.dirname(path)}/sharedindex.{link[:size].hex()}")
            deleted, at = _bitmap(link, size, len(shared))
            replaced, _ = _bitmap(link, at, len(shared))
            for own, position in enumerate(replaced):
                shared[position] = shared[position][0], entries[own][1]
            for position in deleted:
                shared[position] = "", 0
            entries = [each for each in (*shared, *entries) if each[0]]
        self.files = dict(entries)

    def read(self, path: str) -> tuple[list[tuple[str, int]], bytes]:
        """Append a file to `content`. Returns its entries, and its link to a shared index."""
        if not os.path.isfile(path):
            raise FileNotFoundError(path)
        with open(path, "rb") as file:
            content = file.read(_MAX_BYTES)
        if content[:7] != b"DIRC\0\0\0" or content[7] not in (2, 3, 4):
            raise ValueError(path)
        flags_at, offset, at, name = self.flags_at, len(self.content), 12, b""
        self.content += content
        entries = []
        compressed = content[7] == 4
        for _ in range(int.from_bytes(content[8:12], "big")):
            start = at
            at += flags_at + (4 if content[at + flags_at] & _EXTENDED else 2)
            if compressed:
                # A name is the one before it, less some bytes at its end, and then its own.
                dropped = content[at] & 0x7F
                while content[at] & 0x80 and dropped < len(name):
                    at += 1
                    dropped = (dropped + 1) << 7 | content[at] & 0x7F
                end = content.index(0, at + 1)
                name, at = name[: len(name) - dropped] + content[at + 1 : end], end + 1
                if len(name) > 4096:
                    raise ValueError(path)
            else:
                end = content.index(0, at)
                name, at = content[at:end], start + (end - start + 8 & ~7)
            entries.append((name.decode(errors="surrogateescape"), offset + start))
        while at < len(content) - (flags_at - _STAT.size):
            end = at + 8 + int.from_bytes(content[at + 4 : at + 8], "big")
            if content.startswith(b"link", at):
                return entries, content[at + 8 : end]
            at = end
        return entries, b""

    def blob(self, name: str) -> str:
        start = self.files[name]
        return self.content[start + _STAT.size : start + self.flags_at].hex()

    def changed(self, top: str, names: Iterable[str]) -> Iterator[str]:
        """Those that may differ in the work tree. git would run a repository's filters to tell."""
        content = self.content
        for name in names:
            start = self.files[name]
            ctime, ctime_ns, mtime, mtime_ns, mode, size = _STAT.unpack_from(content, start)
            flags = content[start + self.flags_at]
            skipped = flags & _EXTENDED and content[start + self.flags_at + 2] & _SKIP_WORKTREE
            if skipped or flags & _ASSUME_UNCHANGED or mode == _SUBMODULE:
                continue
            try:
                now = os.lstat(path := f"{top}/{name}")
                # What changed in the instant in which the index was written keeps its times.
                untouched = (
                    now.st_mtime_ns == mtime * 10**9 + mtime_ns < self.written
                    and now.st_ctime_ns == ctime * 10**9 + ctime_ns
                    and now.st_size == size
                )
                if flags & _UNMERGED or not (untouched or self.hash(path, now) == self.blob(name)):
                    yield name
            except OSError:
                yield name

    def hash(self, path: str, now: os.stat_result) -> str | None:
        import hashlib

        if stat.S_ISLNK(now.st_mode):
            data = os.fsencode(os.readlink(path))
        elif stat.S_ISREG(now.st_mode) and now.st_size <= _MAX_HASHED:
            with open(path, "rb") as file:
                data = file.read(_MAX_HASHED)
        else:
            return None
        return hashlib.new(self.algorithm, b"blob %d\0%s" % (len(data), data)).hexdigest()
