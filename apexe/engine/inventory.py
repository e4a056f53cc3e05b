"""What an engine is made from: its places, policy, modules and catalog."""

import os
import sys
from collections.abc import Iterable
from functools import partial

from apexe.cache import Cache, file_stamp
from apexe.catalog import Catalog, shipped
from apexe.catalog.bindings import EVERYDAY, binding_files, load_bindings, on_path
from apexe.catalog.model import Command
from apexe.catalog.modules import Module, guessed_program
from apexe.catalog.overlays import overlay_entries, overlay_files, overlay_folders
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


def search_path(workspace: str) -> str:
    """PATH without the folders in which an agent could plant a program."""
    folders = filter(os.path.isabs, os.environ.get("PATH", os.defpath).split(":"))
    # A workspace such as `/` or `/usr` holds the system's programs as well.
    inside = f"{workspace}/" if workspace.count("/") > 1 else "\0"
    return ":".join(each for each in folders if not f"{os.path.realpath(each)}/".startswith(inside))


def all_modules(config: Config, workspace: str) -> list[Module]:
    """The bindings or, if there are none, the everyday modules that are installed."""
    files = binding_files(config.bindings_dir, config.bindings_pattern)
    name, read = f"bindings{config.bindings_dir}" if files else "everyday", files or [EVERYDAY]
    stamps = [file_stamp(file) for file in read]
    modules = on_path(
        Cache(config.cache_dir).get(name, stamps, partial(load_bindings, read)),
        search_path(workspace),
    )
    return modules if files else [module for module in modules if module.installed]


def build_catalog(config: Config, modules: Iterable[Module]) -> Catalog:
    cache = Cache(config.cache_dir)

    def shipped_entry(name: str) -> Command | None:
        own = shipped.own_name(name, cache)
        return (
            cache.get(f"entry-{own}", shipped.stamp(), partial(shipped.lookup, own))
            if own
            else None
        )

    files = list(overlay_files(config.overlay_folders))
    stamps = (shipped.stamp(), *map(file_stamp, files)) if files else ()
    overlays = (
        cache.get("overlays", stamps, partial(overlay_entries, files, shipped.lookup))
        if files
        else {}
    )
    return Catalog(overlays.get, shipped_entry, partial(guessed_program, modules=modules))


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
