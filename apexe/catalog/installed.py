"""The modules and the catalog of this installation, each through the cache."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from apexe.cache import Cache, file_stamp
from apexe.catalog import Catalog, shipped
from apexe.catalog.bindings import EVERYDAY, binding_files, load_bindings, on_path
from apexe.catalog.model import Command
from apexe.catalog.modules import Module, guessed_program
from apexe.catalog.overlays import overlay_entries, overlay_files
from apexe.config import Config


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
    by_program = defaultdict(list)
    for module in modules:
        by_program[module.program].append(module)
    return Catalog(
        overlays.get, shipped_entry, lambda name: guessed_program(name, by_program.get(name, ()))
    )
