"""What a served program inherits."""

from collections.abc import Mapping

_KEPT = {"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "TERM", "TZ", "TMPDIR"}


def scrubbed(environment: Mapping[str, str]) -> dict[str, str]:
    """The few variables that a served program inherits."""
    return {
        name: value for name, value in environment.items() if name in _KEPT or name[:3] == "LC_"
    }
