"""Notices when a file that an engine was made from has changed."""

import os
from collections.abc import Iterable

# A file system's clock may lag this far, so a change this near the load may have been missed.
_TICK_NS = 20_000_000


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ctime_ns, status.st_ino, status.st_size


class Watch:
    def __init__(self, paths: Iterable[str], loaded_ns: int) -> None:
        self.stamps = {path: _stamp(path) for path in paths}
        self.unsure = any(
            stamp and stamp[0] > loaded_ns - _TICK_NS for stamp in self.stamps.values()
        )

    def changed(self) -> bool:
        for path, stamp in self.stamps.items():
            # Every call asks this, and most of the files are optional ones that are not there.
            if _stamp(path) != stamp if stamp else os.access(path, os.F_OK):
                return True
        return self.unsure
