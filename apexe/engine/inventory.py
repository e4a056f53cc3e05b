"""What an engine is made from: its policy, its places, and the paths that are its own."""

import os
import sys
from functools import partial

from apexe.cache import Cache
from apexe.catalog.overlays import overlay_folders
from apexe.config import Config
from apexe.core import signals
from apexe.core.call import Places
from apexe.core.errors import LoadError, Source
from apexe.policy.linker import load_policy
from apexe.policy.loader import MANAGED, read_statements, shipped_folder
from apexe.policy.model import Policy
from apexe.policy.syntax import Statement


def read_policy(name: str, config: Config) -> Policy:
    def read(source: Source) -> list[Statement]:
        return Cache(config.cache_dir).get(
            f"policy{source.name}", source.text, partial(read_statements, source)
        )

    try:
        return load_policy(name, read)
    except LoadError as error:
        signals.policy_failed.emit(name, error=error)
        raise


def find_places(workspace: str | os.PathLike[str]) -> Places:
    folder = os.path.realpath(os.path.expanduser(workspace))
    if not os.path.isdir(folder):
        raise LoadError(f"the workspace {folder} is not a folder")
    tmp = os.environ.get("TMPDIR", "")
    return Places(
        os.path.realpath(os.path.expanduser("~")),
        folder,
        os.path.realpath(tmp if os.path.isabs(tmp) else "/tmp"),
    )


def own_paths(policy: Policy, config: Config) -> set[str]:
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    # Any file in its environment could be imported into it.
    environment = sys.prefix if sys.prefix != sys.base_prefix else os.path.join(sys.prefix, "lib")
    settings = (
        config.config_dir,
        config.bindings_dir,
        config.cache_dir,
        *config.overlay_dirs,
        *overlay_folders(()),
    )
    installed = (package, shipped_folder(), environment, os.path.dirname(MANAGED))
    return {*policy.files, *settings, *installed, os.path.expanduser("~/.apexe")}
