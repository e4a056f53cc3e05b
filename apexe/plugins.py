"""What other packages register with apexe."""

import os
import sys
from functools import cache


@cache
def entry_points(group: str) -> dict[str, str]:
    """Each name with its `module:object`.

    `importlib.metadata` would take a third of a hook's time. The working folder is left out, so
    that nothing is picked up from a workspace, and no package can take over one of our own names.
    """
    files = [
        os.path.join(folder, name, "entry_points.txt")
        for folder in sys.path
        if os.path.isdir(folder) and os.path.abspath(folder) != os.getcwd()
        for name in sorted(os.listdir(folder))
        if name.endswith((".dist-info", ".egg-info"))
    ]
    found: dict[str, str] = {}
    for file in sorted(files, key=lambda file: "/apexe-" not in file[file.rfind("/", 0, -17) :]):
        if os.path.isfile(file):
            with open(file, encoding="utf-8") as stream:
                section = stream.read().partition(f"[{group}]\n")[2].partition("\n[")[0]
            for name, equals, target in (line.partition("=") for line in section.split("\n")):
                if equals:
                    found.setdefault(name.strip(), target.strip())
    return found
