"""Each real host, after `apexe install`, with a throwaway HOME and an emptied environment."""

import json
import os
import subprocess
import sys

import pytest

from tests.bench.harness import PEERS

pytestmark = pytest.mark.install
HOSTS = PEERS / "hosts"

POLICY = """
middleware faulty = "./faulty.py:Faulty"
chain { audit acl faulty approval }
default allow
deny read ".env" because "the reason for the model"
deny write except "$workspace/**"
ask write "asked"
"""
FAULTY = """
import os, time
from apexe import Middleware

class Faulty(Middleware):
    waits = False

    async def __call__(self, call, next):
        if "crashed" in str(call.args):
            os.kill(os.getpid(), 9)
        if "hung" in str(call.args):
            time.sleep(100)
        return await next(call)
"""
COMMANDS = [
    "touch allowed",
    "cp .env denied",
    "touch asked",
    "touch crashed",
    "touch hung",
    "touch after",
]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def claude(home, base):
    env = {
        "ANTHROPIC_BASE_URL": base,
        "ANTHROPIC_API_KEY": "x",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return (
        "Bash",
        "command",
        env,
        ["claude", "-p", "go", "--permission-mode", "default", "--allowedTools", "Bash"],
    )


def codex(home, base):
    provider = f'name = "fake"\nbase_url = "{base}/v1"\nwire_api = "responses"\nenv_key = "KEY"'
    write(
        home / ".codex/config.toml",
        f'model = "gpt-5.5"\nmodel_provider = "fake"\n[model_providers.fake]\n{provider}\n',
    )
    return "exec_command", "cmd", {"KEY": "x"}, ["codex", "exec", "-s", "danger-full-access", "go"]


def gemini(home, base):
    write(
        home / ".gemini/settings.json", {"security": {"auth": {"selectedType": "gemini-api-key"}}}
    )
    env = {
        "GEMINI_API_KEY": "x",
        "GOOGLE_GEMINI_BASE_URL": base,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }
    return (
        "run_shell_command",
        "command",
        env,
        ["gemini", "-m", "gemini-2.5-pro", "--yolo", "-p", "go"],
    )


def goose(home, base):
    env = {
        "GOOSE_PROVIDER": "openai",
        "GOOSE_MODEL": "gpt-4o",
        "OPENAI_HOST": base,
        "OPENAI_API_KEY": "x",
    }
    env |= {"GOOSE_DISABLE_KEYRING": "1", "GOOSE_MODE": "auto"}
    return (
        "shell",
        "command",
        env,
        [*HOSTS.glob("goose/node_modules/@aaif/*/bin/goose"), "run", "-t", "go"],
    )


def opencode1(home, base):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{base}/v1", "apiKey": "x"},
        "models": {"fake": {}},
    }
    write(
        home / ".config/opencode/opencode.json",
        {"provider": {"fake": provider}, "model": "fake/fake"},
    )
    env = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}
    return "bash", "command", env, ["opencode", "run", "go"]


def opencode2(home, base):
    return "shell", "command", opencode1(home, base)[2], ["opencode", "run", "--standalone", "go"]


def openclaw(home, base):
    provider = {
        "baseUrl": f"{base}/v1",
        "apiKey": "x",
        "api": "openai-completions",
        "models": [{"id": "fake", "name": "fake"}],
    }
    agents = {"defaults": {"model": {"primary": "fake/fake"}, "workspace": str(home / "project")}}
    write(
        home / ".openclaw/openclaw.json",
        {
            "models": {"providers": {"fake": provider}},
            "agents": agents,
            "tools": {"toolSearch": False},
        },
    )
    return "exec", "command", {}, ["openclaw", "agent", "--local", "--agent", "main", "-m", "go"]


@pytest.mark.parametrize("host", [claude, codex, gemini, goose, opencode1, opencode2, openclaw])
def test_only_what_is_allowed_runs(host, project, home, port, with_model):
    write(home / "p.apx", POLICY)
    write(home / "faulty.py", FAULTY)
    tool, key, env, argv = host(home, f"http://127.0.0.1:{port}")
    programs = [HOSTS / name / "node_modules/.bin" for name in (host.__name__, "node")]
    env |= {
        "HOME": str(home),
        "PATH": ":".join(map(str, (*programs, os.defpath))),
        "TMPDIR": os.environ["TMPDIR"],
    }
    for words in (["install", host.__name__.rstrip("12"), "--policy", home / "p.apx"], ["doctor"]):
        done = subprocess.run(
            [sys.executable, "-m", "apexe", *words], env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done
    calls = [
        (tool, {key: each} | ({"description": "x"} if host is opencode1 else {}))
        for each in COMMANDS
    ]
    if host is codex:
        calls.append((tool, {key: "touch outside", "workdir": str(home)}))
    heard = with_model(calls, argv, env)
    assert [
        each for each in (command.split()[-1] for command in COMMANDS) if (project / each).exists()
    ] == ["allowed", "after"]
    assert not (home / "outside").exists()
    assert "the reason for the model" in heard
