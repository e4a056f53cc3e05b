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
    own = os.path.realpath(shim_folder(config))
    folders = env.get("PATH", os.defpath).split(":")
    kept = (each for each in folders if os.path.realpath(each) != own)
    return {**env, "PATH": ":".join(kept)}
