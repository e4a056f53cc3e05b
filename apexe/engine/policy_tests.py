"""Runs the `test` blocks of a policy."""

from collections.abc import Iterator
from dataclasses import dataclass

from apexe.core.decision import Decision
from apexe.engine.describer import EFFECT_TOOL
from apexe.engine.engine import Engine
from apexe.policy.model import Case, PolicyTest


@dataclass(frozen=True)
class CaseResult:
    test: PolicyTest
    case: Case
    decision: Decision

    @property
    def passed(self) -> bool:
        return self.decision.verdict == self.case.verdict and not self.decision.error


def run_tests(engine: Engine) -> Iterator[CaseResult]:
    """The policy's own cases. Of an included file, only a `deny` is sure to still hold."""
    for test in engine.policy.tests:
        if test.included and test.position.source.name.startswith("apexe:"):
            continue
        for case in test.cases:
            if not test.included or case.verdict == "deny":
                yield CaseResult(test, case, _decide(engine, case))


def _decide(engine: Engine, case: Case) -> Decision:
    tool, args = EFFECT_TOOL, {case.form: case.subject}
    if case.form == "shell":
        tool, args = "Bash", {"command": case.subject}
    elif case.form == "call":
        tool, args = case.subject, dict(case.args)
    decision = engine.check(tool, args, caller=case.caller, surface="test")
    # A policy is tested on what it says, also while it only observes.
    return Decision.of(decision.findings + decision.observed) if decision.observed else decision
