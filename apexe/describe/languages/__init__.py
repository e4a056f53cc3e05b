"""Code for the programs whose arguments are a language of their own.

Each is a function that is given the run before its roles apply. An entry names it with
`language: FILE` for the function `describe` in that file, or `language: FILE.FUNCTION`.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from apexe.describe.run import Run


@cache
def language(name: str) -> Callable[[Run], None]:
    file, _, function = name.partition(".")
    found: Callable[[Run], None] = getattr(
        import_module(f"{__name__}.{file}"), function or "describe"
    )
    return found
