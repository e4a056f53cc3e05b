"""Landlock, by its three system calls. A shim imports this, so it imports little."""

import ctypes
import os
import stat
import struct

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1, 2, 4, 8, 1 << 14
READ = EXECUTE | READ_FILE | READ_DIR
_DEVICES = 1 << 6 | 1 << 11
WRITE = ((1 << 15) - 1) & ~(EXECUTE | READ_FILE | _DEVICES)
_OF_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
_CREATE, _ADD, _RESTRICT, _OPENAT2 = 444, 445, 446, 437
_NO_SYMLINKS = struct.pack("QQQ", getattr(os, "O_PATH", 0) | os.O_CLOEXEC, 0, 4)

_libc = ctypes.CDLL(None, use_errno=True)
_call = _libc.syscall
_LONG = ctypes.c_long

Grants = list[tuple[str, int]]
"""Resolved paths, each with what may be done at and beneath it."""


def version() -> int:
    """3 is the first that covers truncating, and 4 the first that covers TCP."""
    return max(0, int(_call(_CREATE, None, _LONG(0), 1))) if os.uname().sysname == "Linux" else 0


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def restrict(grants: Grants, network: bool) -> None:
    """Binds the calling thread, and what it starts, for good."""
    handled = struct.pack("QQ", (1 << 15) - 1, 0 if network or version() < 4 else 3)
    ruleset = _checked(_call(_CREATE, handled, _LONG(len(handled)), 0))
    try:
        for path, access in grants:
            # A path that has gone, or has had a link put into it since it was judged, gets nothing.
            found = _call(_OPENAT2, -100, os.fsencode(path), _NO_SYMLINKS, _LONG(24))
            if found >= 0:
                access &= ~0 if stat.S_ISDIR(os.fstat(found).st_mode) else _OF_FILES
                if access:
                    _call(_ADD, ruleset, 1, struct.pack("=Qi", access, found), 0)
                os.close(found)
        _checked(_libc.prctl(38, _LONG(1), _LONG(0), _LONG(0), _LONG(0)))  # No new privileges.
        _checked(_call(_RESTRICT, ruleset, 0))
    finally:
        os.close(ruleset)
