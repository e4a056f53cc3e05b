"""Landlock, by its three system calls. A shim imports this, so it imports only what is built in."""

import _ctypes
import posix
import sys

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1, 2, 4, 8, 1 << 14
READ = EXECUTE | READ_FILE | READ_DIR
_ALL, _DEVICES, _TCP = (1 << 15) - 1, 1 << 6 | 1 << 11, 3
WRITE = _ALL & ~(EXECUTE | READ_FILE | _DEVICES)
_OF_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
_CREATE, _ADD, _RESTRICT, _OPENAT2 = 444, 445, 446, 437
_NO_NEW_PRIVILEGES, _AT_FDCWD, _NO_SYMLINKS = 38, -100, 4

Grants = list[tuple[str, int]]
"""Resolved paths, each with what may be done at and beneath it."""


class _Long(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "l"


class _Function(_ctypes.CFuncPtr):
    _flags_ = _ctypes.FUNCFLAG_CDECL | _ctypes.FUNCFLAG_USE_ERRNO
    _restype_ = _Long


_libc = _ctypes.dlopen(None)  # type: ignore[arg-type]
_call = _Function(_ctypes.dlsym(_libc, "syscall"))


def _u64(*numbers: int) -> bytes:
    return b"".join([number.to_bytes(8, sys.byteorder) for number in numbers])


_OPEN_HOW = _u64(getattr(posix, "O_PATH", 0) | posix.O_CLOEXEC, 0, _NO_SYMLINKS)


def version() -> int:
    """3 is the first that covers truncating, and 4 the first that covers TCP."""
    return max(0, int(_call(_CREATE, None, _Long(0), 1))) if sys.platform == "linux" else 0


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(_ctypes.get_errno(), posix.strerror(_ctypes.get_errno()))
    return result


def ruleset_of(grants: Grants, network: bool) -> int:
    """A descriptor for `enforce`."""
    handled = _u64(_ALL, 0 if network or version() < 4 else _TCP)
    ruleset = _checked(_call(_CREATE, handled, _Long(len(handled)), 0))
    encoding, size = sys.getfilesystemencoding(), _Long(len(_OPEN_HOW))
    for path, access in grants:
        # A path that has gone, or has had a link put into it since it was judged, gets nothing.
        name = path.encode(encoding, "surrogateescape")
        if (found := _call(_OPENAT2, _AT_FDCWD, name, _OPEN_HOW, size)) >= 0:
            # The kernel refuses a folder's rights on a file, which is cheaper than asking first.
            for rights in (access, access & _OF_FILES):
                rule = rights.to_bytes(8, sys.byteorder) + found.to_bytes(4, sys.byteorder)
                if _call(_ADD, ruleset, 1, rule, 0) == 0:
                    break
            posix.close(found)
    return ruleset


def enforce(ruleset: int) -> None:
    """Binds the calling thread, and what it starts, for good."""
    prctl = _Function(_ctypes.dlsym(_libc, "prctl"))  # Not on import, since macOS has none.
    _checked(prctl(_NO_NEW_PRIVILEGES, _Long(1), _Long(0), _Long(0), _Long(0)))
    _checked(_call(_RESTRICT, ruleset, 0))
