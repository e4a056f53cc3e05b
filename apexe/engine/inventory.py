"""The modules and the catalog that an engine works with."""

import os
from collections.abc import Iterable
from functools import partial

from apexe.catalog import Catalog, shipped
from apexe.catalog.bindings import binding_files, everyday_modules, load_bindings
from apexe.catalog.modules import Module, guessed_program
from apexe.config import Config


def search_path(workspace: str) -> str:
    """PATH without the folders in which an agent could plant a program."""
    folders = filter(os.path.isabs, os.environ.get("PATH", os.defpath).split(":"))
    # A workspace such as `/` or `/usr` holds the system's programs as well.
    inside = f"{workspace}/" if workspace.count("/") > 1 else "\0"
    return ":".join(each for each in folders if not f"{os.path.realpath(each)}/".startswith(inside))


def all_modules(config: Config, workspace: str) -> list[Module]:
    """The bindings or, if there are none, the everyday modules."""
    path = search_path(workspace)
    if binding_files(config.bindings_dir):
        return load_bindings(config.bindings_dir, path=path)
    return [module for module in everyday_modules(path) if module.installed]


def build_catalog(config: Config, modules: Iterable[Module]) -> Catalog:
    return Catalog(shipped.lookup, partial(guessed_program, modules=modules))
