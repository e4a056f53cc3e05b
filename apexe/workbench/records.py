"""Reads a trail a line at a time, and checks its chain of hashes."""

import glob
import hashlib
import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from apexe.core.errors import ApexeError
from apexe.state.trail import GENESIS

MAX_LINE_BYTES = 32 * 2**20
Record = dict[str, Any]
_END = len(f',"hash":"{GENESIS}"}}')


def trail_files(path: str) -> list[str]:
    """The files that rotation has set aside, oldest first, and then the trail itself."""
    stem, suffix = map(glob.escape, os.path.splitext(path))
    files = [*sorted(glob.glob(f"{stem}.[0-9]*Z*{suffix}")), *filter(os.path.exists, [path])]
    if not files:
        raise ApexeError(f"there is no file {path}")
    return files


def lines(files: Sequence[str], progress: bool = True) -> Iterator[tuple[str, int, bytes]]:
    """Each line with its file and number. A terminal is shown how far along it is."""
    total, done = sum(map(os.path.getsize, files)) or 1, 0
    shows = progress and sys.stderr.isatty()
    for name in files:
        with open(name, "rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
                if shows and not number % 20_000:
                    share = min(1, (done + file.tell()) / total)
                    print(f"\r[{'#' * int(30 * share):.<30}] {share:.0%}", end="", file=sys.stderr)
                yield name, number, line.removeprefix(b"\xef\xbb\xbf") if number == 1 else line
        done += os.path.getsize(name)
    if shows:
        print("\r\x1b[K", end="", file=sys.stderr)


def parse(name: str, number: int, line: bytes) -> Record:
    try:
        if isinstance(record := json.loads(line), dict):
            return record
    except (ValueError, RecursionError):
        pass
    raise ApexeError(f"{name}:{number}: this line is not a JSON object")


def records(files: Sequence[str], progress: bool = True) -> Iterator[Record]:
    for name, number, line in lines(files, progress):
        # A last line with no end may be one that is being written.
        unfinished = line.startswith(b'{"v":') and not line.endswith((b"\n", b"}", b"\r"))
        if line.strip() and not unfinished:
            yield parse(name, number, line)


@dataclass
class Verification:
    count: int = 0
    head: str = GENESIS
    fault: str = ""


def verify(files: Sequence[str], start: str = GENESIS, head: str | None = None) -> Verification:
    previous, count, passed = start.encode(), 0, head in (None, start)
    wanted = (head or "").encode()
    for name, number, raw in lines(files):
        if not (line := raw.rstrip()):
            continue
        body, digest = line[:-_END], line[-66:-2]
        sealed = line[-_END:-66] + line[-2:] == b',"hash":""}'
        if not sealed or hashlib.sha256(body).hexdigest().encode() != digest:
            if not raw.endswith(b"\n") and name == files[-1] and b',"hash":"' not in line[-_END:]:
                break  # Half a record, whose writer died before its program could start.
            fault = "this record was changed"
        elif body[-65:-1] != previous:
            fault = "the record before this one is missing or out of place"
            fault += "" if count else "; if it was archived, give its hash as --start"
        else:
            previous, count = digest, count + 1
            passed = passed or digest == wanted
            continue
        return Verification(count, previous.decode(), f"{name}:{number}: {fault}")
    fault = "" if passed else "no record has that head hash: the trail was shortened or rewritten"
    return Verification(count, previous.decode(), fault)
