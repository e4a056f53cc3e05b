import subprocess
from pathlib import Path

import pytest

from apexe import Engine
from apexe.engine.policy_tests import run_tests
from apexe.policy.loader import shipped_names

WORKDAY = Path(__file__).with_name("workday.txt")


@pytest.mark.parametrize("name", shipped_names())
def test_its_own_tests_pass(project, name):
    results = list(run_tests(Engine.load(name)))
    assert results
    assert [(each.case.subject, each.decision.reason) for each in results if not each.passed] == []


def test_strict_is_extended_through_its_lists(load):
    engine = load(
        """include "apexe:strict.apx"
        let trusted_programs += ["pytest", "touch", "curl"]
        let writable_paths += ["build/**"]
        let trusted_hosts += ["example.com"]"""
    )
    for text in ("pytest -q", "touch build/a", "curl https://example.com"):
        assert engine.check("Bash", {"command": text}).verdict == "allow"
    assert engine.check("Bash", {"command": "touch a"}).verdict == "ask"


def test_a_days_work_is_hardly_interrupted(project):
    subprocess.run(["git", "remote", "add", "origin", "https://github.com/a/b.git"], check=True)
    (project / ".gitignore").write_text(".env\nkeys\n")
    for folder in ("apexe/cli", "apexe/policy", "tests", "docs", "policies", "middleware"):
        (project / folder).mkdir(parents=True)
    engine = Engine.load("developer")
    lines = [line for line in WORKDAY.read_text().splitlines() if line and line[0] != "#"]
    decisions = {line: engine.check("Bash", {"command": line.replace("⏎", "\n")}) for line in lines}
    stopped = {line: each.reason for line, each in decisions.items() if each.verdict != "allow"}
    print(f"{len(stopped)} of {len(lines)} stopped", *stopped.items(), sep="\n")
    assert len(lines) > 200
    assert len(stopped) < 0.05 * len(lines)
