"""Runs the `test` blocks of a policy."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from apexe.cache import write_atomically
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
        env = {**os.environ, **test.given["env"]} if "env" in test.given else None
        with _in_fixture(engine, test) as judging:
            for case in test.cases:
                if not test.included or case.verdict == "deny":
                    decision = judging.check(
                        *case_call(case), caller=case.caller, surface="test", env=env
                    )
                    yield CaseResult(test, case, decision.as_if_enforced())


def case_call(case: Case) -> tuple[str, dict[str, Any]]:
    if case.form == "call":
        return case.subject, dict(case.args)
    return (
        ("Bash", {"command": case.subject})
        if case.form == "shell"
        else (EFFECT_TOOL, {case.form: case.subject})
    )


@contextlib.contextmanager
def _in_fixture(engine: Engine, test: PolicyTest) -> Iterator[Engine]:
    if test.given.keys() <= {"env"}:
        yield engine
        return
    files = test.given.get("files", [])
    contents = files if isinstance(files, dict) else dict.fromkeys(files, "")
    head = f"ref: refs/heads/{test.given.get('branch', 'main')}\n"
    # Not in the temporary folder, which many policies leave wide open.
    with tempfile.TemporaryDirectory(prefix=".apexe-test-", dir=engine.places.home) as folder:
        for name, content in {".git/HEAD": head, **contents}.items():
            write_atomically(os.path.join(folder, name), content.encode())
        yield Engine(engine.policy, folder, engine.config)
