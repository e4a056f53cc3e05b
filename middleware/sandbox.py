"""Has the kernel hold a program, and all that it starts, to the policy's path rules."""

import math

from apexe import Call, Middleware, Next, Refused, Result

_LIMITS = {"memory": "--as", "processes": "--nproc", "cpu": "--cpu"}


class Sandbox(Middleware):
    wraps_execution = True
    waits = False
    schema = {
        "optional": {"type": "boolean", "default": False},
        "network": {"type": "boolean", "default": False},
        "memory": {"type": "integer", "min": 2**20},
        "processes": {"type": "integer", "min": 1},
        "cpu": {"type": "number", "min": 1},
    }

    def setup(self) -> None:
        if not self.options["optional"] and (problem := self.services.sandbox.problem()):
            raise ValueError(f"{problem}; with `optional: true` such programs run unconfined")
        limits = [
            f"{flag}={math.ceil(self.options[name])}"
            for name, flag in _LIMITS.items()
            if name in self.options
        ]
        self.prefix = ["/usr/bin/prlimit", *limits, "--"] if limits else []
        self.warned = False

    async def __call__(self, call: Call, next: Next) -> Result:
        if not call.argv:  # A proxied tool runs in a server that is not ours to confine.
            return await next(call)
        network = self.options["network"] or any(effect.kind == "net" for effect in call.effects)
        confinement = await self.services.sandbox.confine(call, network, self.prefix)
        if confinement is None and not self.options["optional"]:
            raise Refused("this program cannot be confined here")
        if confinement is None and not self.warned:
            import logging

            self.warned = True
            logging.getLogger("apexe").warning(
                "running unconfined: %s", self.services.sandbox.problem()
            )
        return await next(call.replace(notes={**call.notes, "confinement": confinement}))
