"""DeerFlow: a guardrail provider, named in its `config.yaml`."""

from types import SimpleNamespace
from typing import Any

from apexe.core.errors import Refused
from apexe.hosts.frameworks.guard import Guard
from apexe.policy.loader import DEFAULT


class ApexeProvider:
    name = "apexe"

    def __init__(
        self, policy: str = DEFAULT, workspace: str = ".", framework: str = "deerflow"
    ) -> None:
        self.guard = Guard(policy, workspace, surface="deerflow")

    def evaluate(self, request: Any) -> Any:
        return self.decision(self.guard.refusal(request.tool_name, request.tool_input))

    async def aevaluate(self, request: Any) -> Any:
        return self.decision(await self.guard.arefusal(request.tool_name, request.tool_input))

    def decision(self, refusal: Refused | None) -> Any:
        reasons = [SimpleNamespace(code=refusal.code, message=refusal.reason)] if refusal else []
        return SimpleNamespace(
            allow=not refusal,
            reasons=reasons,
            policy_id=self.guard.engine.policy.digest,
            metadata={},
        )
