"""The chain around real programs."""

import asyncio
import json
import re
import subprocess

import pytest

from apexe import Answer, Caller, Failed, Refused, signals
from apexe.catalog.modules import Module
from apexe.config import Config
from apexe.core.effects import Traits

STAGES = """
import asyncio
from apexe import Middleware

class Swap(Middleware):
    async def __call__(self, call, next):
        await asyncio.sleep(0)
        return await next(call.replace(args={"file": [".env"]}))

class Broken(Middleware):
    async def __call__(self, call, next):
        raise KeyError("oops")
"""


def call(engine, *args, **fields):
    return asyncio.run(engine.call(*args, **fields))


@pytest.fixture
def observe():
    connected = []

    def observe(signal, observer):
        connected.append((signal, signal.connect(observer)))

    yield observe
    for signal, observer in connected:
        signal.disconnect(observer)


@pytest.fixture
def script(home):
    def script(body, **traits):
        (home / "tool").write_text(f"#!/bin/sh\n{body}\n")
        (home / "tool").chmod(0o755)
        return [Module("cli.tool", str(home / "tool"), traits=Traits(**traits))]

    return script


def test_retry_and_the_breaker_act_on_a_hang_and_recover(load, script, project, observe, trail):
    engine = load(
        "default allow chain { audit acl circuit_breaker(failures: 2, cooldown: 500ms) retry(attempts: 2, backoff: 1ms) }",
        modules=script("echo >> runs; test -e well || sleep 60", idempotent=True),
        config=Config.load(default_timeout=0.3),
    )
    states = []
    observe(signals.breaker_changed, lambda call, state: states.append(state))
    for _ in range(2):
        with pytest.raises(Failed, match="did not end"):
            call(engine, "cli.tool")
    with pytest.raises(Refused, match="keeps failing"):
        call(engine, "cli.tool")
    assert len((project / "runs").read_text()) == 4
    (project / "well").touch()
    asyncio.run(asyncio.sleep(0.6))
    assert call(engine, "cli.tool").exit_code == 0
    assert states == ["open", "closed"]
    assert [each.get("error_code") for each in trail()].count("MODULE_TIMEOUT") == 2


def test_bad_input_and_exit_codes_are_not_ill_health(load):
    engine = load("default allow chain { acl circuit_breaker(failures: 1) }")
    for _ in range(3):
        with pytest.raises(Refused, match="no argument"):
            call(engine, "cli.cat", {"nope": 1})
        assert call(engine, "cli.cat", {"file": ["missing"]}).exit_code == 1


def test_a_timeout_kills_the_whole_group_and_is_not_retried_blindly(load, script, project):
    engine = load(
        "default allow",
        modules=script("echo >> runs; sleep 61.5 & sleep 61.5"),
        config=Config.load(default_timeout=0.3),
    )
    with pytest.raises(Failed):
        call(engine, "cli.tool")
    assert (project / "runs").read_text() == "\n"
    assert subprocess.run(["pgrep", "-fx", "sleep 61.5"], capture_output=True).stdout == b""


def test_the_environment_is_scrubbed_and_the_output_capped(load, script, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "x")
    engine = load(
        "default allow",
        modules=script("env >&2; yes | head -c 900000"),
        config=Config.load(max_output_bytes=5000),
    )
    result = call(engine, "cli.tool")
    assert (len(result.stdout), result.stdout_truncated) == (5000, True)
    assert "HOME=" in result.stderr
    assert "API_TOKEN" not in result.stderr


@pytest.mark.parametrize(
    ("chain", "words"),
    [("swap acl", "is denied by"), ("acl swap", "changed after"), ("acl broken", "KeyError")],
)
def test_no_stage_gets_a_call_past_the_guards(load, home, chain, words):
    (home / "stages.py").write_text(STAGES)
    engine = load(
        f"""middleware swap = "./stages.py:Swap"  middleware broken = "./stages.py:Broken"
        default allow  deny read ".env"  chain {{ {chain} }}"""
    )
    with pytest.raises(Refused, match=words):
        call(engine, "cli.cat", {"file": ["README.md"]})
    assert engine.check("cli.cat", {"file": ["README.md"]}).verdict == "deny"
    assert engine.check("Write", {"file_path": str(home / "stages.py")}).verdict == "deny"


def test_an_ask_that_nobody_granted_does_not_run(load, project):
    with pytest.raises(Refused, match="asks nobody"):
        call(load("default ask chain { acl }"), "cli.rm", {"file": ["README.md"]})
    assert (project / "README.md").exists()


def test_the_call_is_judged_again_after_the_wait(load, project):
    async def person(question, timeout):
        (project / "README.md").unlink()
        (project / "README.md").symlink_to(".env")
        return Answer(True, "someone")

    with pytest.raises(Refused, match=r"\.env is denied"):
        call(
            load('default ask deny read ".env"'),
            "cli.cat",
            {"file": ["README.md"]},
            approver=person,
        )


def test_a_grant_is_bound_to_its_caller_and_policy(load, apexe):
    engine = load("default ask")
    with pytest.raises(Refused) as caught:
        call(engine, "cli.pwd")
    apexe("approve", re.search(r"approve (\w+)", str(caught.value))[1], "--for", "1m")
    for other, fields in (
        (engine, {"caller": Caller("other")}),
        (load("default ask # edited"), {}),
    ):
        with pytest.raises(Refused, match="apexe approve"):
            call(other, "cli.pwd", **fields)
    assert call(engine, "cli.pwd").stdout == call(engine, "cli.pwd").stdout != ""


def test_observing_records_and_does_not_enforce(load, trail):
    engine = load('chain { audit(detail: "effects") acl(mode: "observe") }')
    assert call(engine, "cli.cat", {"file": [".env"]}).exit_code == 0
    assert trail()[0]["observed"] == {"verdict": "deny", "rule": "default"}
    assert trail()[0]["effects"][1]["subject"].endswith("/.env")
    with pytest.raises(Refused, match="credentials"):
        call(engine, "cli.cat", {"file": ["keys/id_ed25519"]})


def test_nothing_runs_without_its_record(load, project):
    engine = load('default allow chain { audit(file: "project/README.md/trail") acl }')
    with pytest.raises(Refused, match="audit trail cannot be written"):
        call(engine, "cli.touch", {"file": ["made"]})
    assert not (project / "made").exists()


def test_a_dry_run_leaves_no_trace(load, home):
    assert load("default ask").check("cli.pwd").verdict == "ask"
    assert not list(home.glob(".apexe/*.*"))


def test_observers_hear_each_step_and_cannot_break_it(load, observe):
    heard = []
    for name in ("call_received", "call_described", "call_judged", "call_started", "call_finished"):
        observe(getattr(signals, name), lambda call, name=name, **_: heard.append(name))
    observe(signals.call_started, lambda call: 1 / 0)
    assert call(load("default allow"), "cli.echo", {"text": ["a; b"]}).stdout == "a; b\n"
    assert heard == [
        "call_received",
        "call_described",
        "call_judged",
        "call_started",
        "call_finished",
    ]


def test_a_large_tree_is_walked_off_the_loop_with_the_same_verdict(load, project):
    for index in range(2100):
        (project / f"src/{index}").touch()
    (project / "src/.env").touch()
    with pytest.raises(Refused, match=r"src/\.env is denied"):
        call(
            load('default allow deny read ".env"'),
            "cli.grep",
            {"pattern": "a", "file": ["src"], "recursive": True},
        )


def test_the_failure_log_holds_no_payload(load, caplog):
    with pytest.raises(Refused):
        call(load(""), "cli.cat", {"file": ["marker"]})
    assert "error_code=ACL_DENIED" in caplog.text
    assert "marker" not in caplog.text + json.dumps(caplog.messages)
