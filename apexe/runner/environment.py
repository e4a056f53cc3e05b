"""The environment that a program inherits."""

import os
from collections.abc import Mapping

from apexe.config import Config

_KEPT = {"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "TERM", "TZ", "TMPDIR"}


def scrubbed(environment: Mapping[str, str]) -> dict[str, str]:
    """The few variables that a served program inherits."""
    return {
        name: value for name, value in environment.items() if name in _KEPT or name[:3] == "LC_"
    }


def shim_folder(config: Config) -> str:
    return os.path.join(config.config_dir, "bin")


def without_shims(env: Mapping[str, str], config: Config) -> dict[str, str]:
    folders = env.get("PATH", os.defpath).split(":")
    own = _identity(shim_folder(config))
    kept = (each for each in folders if not own or _identity(each) != own)
    return {**env, "PATH": ":".join(kept)}


def _identity(folder: str) -> tuple[int, int] | None:
    try:
        status = os.stat(folder or ".")
    except OSError:
        return None
    return status.st_dev, status.st_ino
