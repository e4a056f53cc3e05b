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


VERDICTS = {
    "deny": """
        npm run env -- cat .env
        tox exec -- cat .env
        tox -e py e -- cat .env
        yarn run cat .env
        bun run cat .env
        git stash -a
        git stash push --all -- .
        git add -Af
    """,
    "ask": """
        bun run rm -rf src
        find src -delete
        find src -type f -delete
        find . -path './src/*' -delete
        find . -name src -type d -exec rm -rf {} +
        pytest --basetemp=src
        python3 -m venv --clear src
        git checkout -B main HEAD~3
        git switch -C main HEAD~3
        git branch -f main HEAD~3
        git branch -M main
        kill -9 -1
        kill -s KILL -- -1
        kill -9 $(pgrep node)
        pgrep node | xargs kill
    """,
    "allow": """
        npm run build
        yarn run test
        yarn run sort --all
        bun run dev
        bun run src/index.ts
        tox -e py -- -x
        git stash -u
        git add -A
        git add .
        find . -name __pycache__ -type d -exec rm -rf {} +
        find . -name '*.orig' -delete
        find src -empty -delete
        find build -type f -delete
        pytest --basetemp=/tmp/run
        python3 -m venv --clear .venv
        git checkout -b topic
        kill -1 4242
        sleep 9 & kill $!
        kill -0 $(pgrep node)
        git pull
        git pull --rebase
        git pull --ff-only
    """,
}


def verdicts(*commands):
    engine = Engine.load("developer")
    return [engine.check("Bash", {"command": each}).verdict for each in commands]


@pytest.mark.parametrize("verdict", VERDICTS)
def test_developer_judges_by_what_is_done(project, verdict):
    subprocess.run(["git", "remote", "add", "origin", "https://github.com/a/b.git"], check=True)
    (project / ".gitignore").write_text(".env\n")
    (project / "package.json").write_text('{"scripts": {"sort": "sort-package-json"}}')
    (project / "src/__pycache__").mkdir()
    commands = [line.strip() for line in VERDICTS[verdict].strip().splitlines()]
    assert dict(zip(commands, verdicts(*commands), strict=True)) == dict.fromkeys(commands, verdict)


def test_git_reads_the_untracked_files_that_it_takes_in(project):
    assert verdicts("git stash -u", "git stash push -u -- . ':!.env'") == ["deny", "allow"]
    (project / "src/test.pem").touch()
    subprocess.run(["git", "add", "README.md", "src"], check=True)
    (project / ".git/info").mkdir()
    (project / ".git/info/exclude").write_text(".env\n")
    assert verdicts("git stash -u") == ["allow"]


def test_a_stash_deletes_the_untracked_files_that_it_takes(project):
    (project / ".env").unlink()
    (project / ".claude").mkdir()
    (project / ".claude/settings.local.json").write_text("{}")
    removed, *stashed = verdicts(
        "rm .claude/settings.local.json", "git stash -u", "git stash push -u -- .claude"
    )
    assert removed != "allow"
    assert stashed == [removed, removed]
    assert verdicts("git stash push -u -- src") == ["allow"]
