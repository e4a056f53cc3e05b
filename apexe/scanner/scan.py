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
from apexe.scanner.explorer import Explorer
from apexe.scanner.model import ScannedProgram
from apexe.scanner.probes import TIMEOUT, Prober, prober
from apexe.scanner.styles import parsers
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
        async def all_of_them() -> list[ScannedProgram | ApexeError]:
            with prober(self.timeout) as probes:
                return await asyncio.gather(*(self.attempt(tool, probes) for tool in distinct))

        distinct = list(dict.fromkeys(tools))
        return dict(zip(distinct, asyncio.run(all_of_them()), strict=True))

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
        if any(map(str.isspace, binary)):
            raise ApexeError("a binding cannot name a path with a space; scan a link to it")
        answer = await probes.ask(name, [binary, "--version"])
        key = (
            file_stamp(binary),
            version_of(answer),
            self.depth,
            [each.name for each in parsers()],
        )
        program: ScannedProgram | None = (
            None if self.refresh else self.cache.find(f"scan{binary}", key)
        )
        if program is None:
            explorer = Explorer(binary, name, self.depth, probes)
            root = await explorer.program()
            program = ScannedProgram(
                binary, variant_of(answer), version_of(answer), root, warnings=explorer.warnings
            )
            if self.keeps and not program.warnings:
                self.cache.put(f"scan{binary}", key, program)
        else:
            program.cached = True

        async def ask(words: Sequence[str]) -> Result:
            return answer if [*words] == ["--version"] else await probes.ask(name, [binary, *words])

        # After the cache, so that a corrected overlay always shows.
        forced = self.forced if self.forced and self.forced["command"] == name else None
        if overlay := forced or await choose_overlay(program, self.overlays, ask):
            apply_overlay(program, overlay)
        return program
