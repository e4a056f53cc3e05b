"""Scans programs side by side. One that fails costs only itself."""

import asyncio
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from apexe.cache import Cache, file_stamp
from apexe.core import signals
from apexe.core.call import Result
from apexe.core.errors import ApexeError
from apexe.plugins import entry_points
from apexe.scanner.model import PARSER_GROUP, ScannedProgram
from apexe.scanner.probes import TIMEOUT, Prober, prober
from apexe.scanner.variants import Overlay, apply_overlay, choose_overlay, variant_of, version_of


@dataclass
class Scan:
    cache: Cache
    depth: int = 2
    refresh: bool = False
    keeps: bool = True
    """What it finds goes into the cache."""
    overlays: Sequence[Overlay] = ()
    forced: Overlay | None = None
    """An overlay that applies to its command, whichever build that is."""
    timeout: float = TIMEOUT

    def run(self, tools: Sequence[str]) -> dict[str, ScannedProgram | ApexeError]:
        outcomes: dict[str, ScannedProgram | ApexeError] = {}
        distinct = list(dict.fromkeys(tools))

        # It returns nothing, because Python 3.11 formats the whole result of `asyncio.run`.
        async def all_of_them() -> None:
            with prober(self.timeout) as probes:
                found = await asyncio.gather(*(self.attempt(tool, probes) for tool in distinct))
            outcomes.update(zip(distinct, found, strict=True))

        asyncio.run(all_of_them())
        return outcomes

    async def attempt(self, tool: str, probes: Prober) -> ScannedProgram | ApexeError:
        signals.scan_started.emit(tool)
        try:
            program = await self.program(tool, probes)
        except Exception as error:
            failure = (
                error
                if isinstance(error, ApexeError)
                else ApexeError(f"{type(error).__name__}: {error}")
            )
            signals.scan_finished.emit(tool, error=failure)
            return failure
        signals.scan_finished.emit(tool, error=None)
        return program

    async def program(self, tool: str, probes: Prober) -> ScannedProgram:
        found = shutil.which(tool)
        if found is None:
            raise ApexeError("it is not an executable file" if "/" in tool else "it is not on PATH")
        binary, name = os.path.abspath(found), os.path.basename(found)
        if " " in binary or not binary.isprintable():
            raise ApexeError("a binding can name only a printable path with no space; scan a link")
        version = asyncio.create_task(probes.ask(name, [binary, "--version"]))
        await asyncio.sleep(0)  # Lets it start, so that it runs while the cache is read.
        key = file_stamp(binary), self.depth, entry_points(PARSER_GROUP)
        program: ScannedProgram | None = (
            None if self.refresh else self.cache.find(f"scan{binary}", key)
        )
        if program and program.version == version_of(await version):
            program.cached = True
        else:
            from apexe.scanner.explorer import Explorer

            explorer = Explorer(binary, name, self.depth, probes)
            try:
                root = await explorer.program()
            finally:
                answer = await version
            program = ScannedProgram(
                binary, variant_of(answer), version_of(answer), root, warnings=explorer.warnings
            )
            if self.keeps and not program.warnings:
                self.cache.put(f"scan{binary}", key, program)

        async def ask(words: Sequence[str]) -> Result:
            asked = [*words] == ["--version"]
            return await (version if asked else probes.ask(name, [binary, *words]))

        # After the cache, so that a corrected overlay always shows.
        forced = self.forced if self.forced and self.forced["command"] == name else None
        if overlay := forced or await choose_overlay(program, self.overlays, ask):
            apply_overlay(program, overlay)
        return program
