"""Payloads in, replies out, and the installed hook as a whole process."""

import json
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from apexe import Engine, Guard, PathEffect, Refused
from apexe.describe.tool_map import tool_table
from apexe.hosts import HOSTS, host_named
from apexe.hosts.hook import Request, answer
from apexe.hosts.settings import HookCommand, Scope
from apexe.runner.intruders import link_at
from tests.conftest import TEAM

PATCH = "*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n*** Move to: c\n*** Delete File: d\n*** End Patch"


@pytest.fixture
def hook(load, project):
    engine = load(TEAM + 'allow tool "mcp:demo/get"')

    def hook(host, payload, *flags):
        stdin = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        return answer(
            Request(["hook", host, *flags], str(project), dict(os.environ), stdin),
            lambda *_: engine,
        )

    return hook


@pytest.fixture
def installed(apexe, project, home):
    (home / "p.apx").write_text(TEAM)
    apexe("install", "claude", "--policy", home / "p.apx")
    command = host_named("claude").installed(Scope(str(home)))

    def run(text):
        payload = json.dumps(host_named("claude").probe(text))
        return subprocess.run(command, shell=True, input=payload, capture_output=True, text=True)

    return run


def residents(home):
    found = subprocess.run(
        ["pgrep", "-f", r"client\.py resident"], capture_output=True, text=True
    ).stdout.split()
    return [int(pid) for pid in found if link_at(f"/proc/{pid}/cwd") == f"{home}/.apexe/run"]


@pytest.mark.parametrize(
    ("surface", "tool", "args", "effects"),
    [
        ("claude", "MultiEdit", {"file_path": "a"}, "read a, write a"),
        ("claude", "Glob", {"pattern": "../notes/**/*.txt"}, "read ../notes"),
        ("claude", "Monitor", {"ws": {"url": "wss://a.org/x"}}, "net a.org"),
        ("claude", "Read", {"file_path": "~/.bashrc"}, "read ../.bashrc"),
        (
            "claude",
            "ReadMcpResourceTool",
            {"server": "s", "uri": "file:///etc/passwd"},
            "tool mcp:s/resources/read, read /etc/passwd",
        ),
        ("claude", "TodoWrite", {}, ""),
        ("claude", "PowerShell", {"command": "ls"}, "run None"),
        (
            "codex",
            "apply_patch",
            {"command": PATCH},
            "write a, read b, write b, delete b, write c, delete d",
        ),
        (
            "gemini",
            "web_fetch",
            {"prompt": "see https://a.org/x, and (http://B.org)."},
            "net a.org, net b.org",
        ),
        (
            "gemini",
            "run_shell_command",
            {"command": "cat app.py", "dir_path": "src"},
            "run cat, read src/app.py",
        ),
        ("goose", "read_image", {"source": "https://a.org/x.png"}, "net a.org"),
        ("goose", "developer__text_editor", {"command": "view", "path": "a"}, "read a"),
        ("goose", "developer__text_editor", {"command": "write", "path": "a"}, "read a, write a"),
        ("openclaw", "browser", {"targetUrl": "https://a.org"}, "use browser, net a.org"),
        ("openclaw", "process", {"action": "write", "data": "ls\n"}, "run None"),
        ("langchain", "messaging.send", {}, "use message"),
    ],
)
def test_effects(project, surface, tool, args, effects):
    found = Engine.load().effects_of(tool, args, surface=surface)[1:]
    shown = (
        each.subject
        if not isinstance(each, PathEffect) or each.subject.startswith("/etc")
        else os.path.relpath(each.subject)
        for each in found
    )
    assert (
        ", ".join(f"{each.kind} {subject}" for each, subject in zip(found, shown, strict=True))
        == effects
    )


def test_every_mapped_tool_survives_any_arguments(project):
    engine = Engine.load("permissive")
    for host, groups in tool_table().items():
        for names, clauses in groups.items():
            for value in ("", "x", 3, ["a", None], {"a": 1}, "\0"):
                args = dict.fromkeys(re.findall(r"\w+", clauses), value)
                assert not engine.check(names.split()[0], args, surface=host).error, (names, value)


def test_a_search_is_judged_after_its_filter(hook):
    grep = {"tool_name": "Grep", "tool_input": {"pattern": "a"}}
    assert "set `glob` to !.env" in hook("claude", grep).stderr
    for glob in ("*.{py,md}", "!.env"):
        assert hook("claude", grep | {"tool_input": {"pattern": "a", "glob": glob}}).status == 0


@pytest.mark.parametrize(
    ("host", "payload"),
    [
        ("claude", {"tool_name": "mcp__demo__get", "tool_input": {}}),
        (
            "claude",
            {"tool_name": "CallMcpTool", "tool_input": {"server": "demo", "toolName": "get"}},
        ),
        (
            "gemini",
            {
                "tool_name": "mcp_demo_get",
                "mcp_context": {"server_name": "demo", "tool_name": "get"},
            },
        ),
        ("goose", {"tool_name": "demo__get"}),
        (
            "cursor",
            {
                "hook_event_name": "beforeMCPExecution",
                "tool_name": "get",
                "mcp_server_name": "demo",
                "tool_input": "{}",
            },
        ),
        ("opencode", {"tool": "demo_get", "input": {}}),
        ("openclaw", {"event": {"toolName": "demo__get"}}),
    ],
)
def test_an_mcp_tool_has_one_name(hook, project, trail, host, payload):
    (project / "opencode.jsonc").write_text('{"mcp": {"demo": {"url": "http://a"}, /* one */ }}')
    assert hook(host, payload).status == 0
    assert trail()[-1]["module_id"] == "mcp:demo/get"


@pytest.mark.parametrize("host", HOSTS)
def test_replies(hook, apexe, host):
    probe = host_named(host).probe
    assert (
        hook(host, b"\xef\xbb\xbf" + json.dumps(probe("ls")).encode()) == host_named(host).passes()
    )
    for payload in (probe("cat .env"), probe(7), b"", b"[]", b"{}", b"\xff", b"[" * 100000):
        assert hook(host, payload).status == 2
        assert hook(host, payload).stderr.startswith("apexe: ")
    asked = hook(host, probe("git push"))
    if host == "claude":
        assert json.loads(asked.stdout)["hookSpecificOutput"]["permissionDecision"] == "ask"
    else:
        apexe("approve", re.search(r"approve (\w+)", asked.stderr)[1])
        assert [hook(host, probe("git push")).status for _ in range(2)] == [0, 2]


def test_other_events(hook):
    secret = host_named("codex").probe("cat .env")
    assert hook("codex", secret | {"hook_event_name": "PostToolUse"}) == (0, "", "")
    assert (
        '"behavior": "deny"'
        in hook("codex", secret | {"hook_event_name": "PermissionRequest"}).stdout
    )
    from_cursor = {
        "hook_event_name": "beforeShellExecution",
        "cursor_version": "3",
        "command": "cat .env",
    }
    assert json.loads(hook("claude", from_cursor).stdout)["permission"] == "deny"


def test_generic(apexe, project):
    statuses = [
        apexe("hook", "generic", "--tool", "Read", "--args", each).returncode
        for each in ('{"file_path": "README.md"}', '{"file_path": ".env"}', "{")
    ]
    assert statuses == [0, 1, 1]


def test_the_agent_cannot_switch_its_guard_off(load, home):
    engine = load("default allow")
    for path in (
        "~/policy.apx",
        "~/.claude/settings.json",
        ".claude/settings.local.json",
        "~/.codex/config.toml",
        "~/.apexe/state.db",
        "~/.config/opencode/plugins/apexe.js",
    ):
        for tool, args in (
            ("Write", {"file_path": path}),
            ("Bash", {"command": f"sed -i d {path}"}),
            ("Bash", {"command": f"ln -s {path} x"}),
        ):
            assert engine.check(tool, args).verdict == "deny", args
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").touch()
    for text in (
        "rm -rf ~/.claude",
        "mv ~/.claude x",
        "apexe approve 1",
        "uv run apexe uninstall claude",
        "sh -c 'python3 -m apexe approve 1'",
        "pip uninstall -y apexe",
    ):
        assert engine.check("Bash", {"command": text}).verdict == "deny", text


@pytest.mark.parametrize("host", HOSTS)
def test_installing_keeps_the_rest_and_can_be_undone(apexe, project, home, host, monkeypatch):
    monkeypatch.setenv("PATH", f"{os.environ['PATH'].split(':')[0]}:{os.defpath}")
    theirs = {
        "theme": "dark",
        "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "mine"}]}]},
    }
    files = [
        home / each
        for each in (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json")
    ]
    for file in files:
        file.parent.mkdir()
        file.write_bytes(b"\xef\xbb\xbf" + json.dumps(theirs).encode())
    assert "+" in apexe("install", host, "--dry-run").stdout
    assert not host_named(host).installed(Scope(str(home)))
    for state in ["will then be"] if host == "codex" else ["is now", "was already"]:
        assert f"{state} guarded by apexe:strict.apx" in apexe("install", host).stdout
    assert ("could not be asked" if host == "codex" else "(user): guarded") in apexe(
        "doctor"
    ).stdout
    apexe("uninstall", host)
    assert not host_named(host).installed(Scope(str(home)))
    assert [json.loads(file.read_bytes()) for file in files] == [theirs] * 3


def test_doctor_finds_a_guard_that_is_off_or_broken(installed, apexe, project, home):
    assert "cannot fully enforce p.apx:7" in apexe("doctor").stdout
    (project / ".claude").mkdir()
    (project / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    (home / "p.apx").write_text("alow")
    done = apexe("doctor")
    assert done.returncode == 1
    assert "disableAllHooks" in done.stdout
    assert "blocks every call" in done.stdout


@pytest.mark.parametrize(
    ("host", "before", "after", "words"),
    [
        ("cursor", "beforeMCPExecution", "afterMCPExecution", "no hook for `beforeMCPExecution`"),
        ("claude", "PreToolUse", "PostToolUse", "no hook for `PreToolUse`"),
        ("claude", '"type"', '"async": true, "type"', "`async`"),
        ("claude", '".*"', '"Bash"', "leaves tools out"),
        ("claude", '".*"', '"*"', ""),
    ],
)
def test_a_hook_that_was_edited_by_hand(home, host, before, after, words):
    host, scope = host_named(host), Scope(str(home))
    [change] = host.changes(scope, HookCommand(host.name, ()))
    replace(change, after=change.after.replace(before, after)).apply()
    assert [words in each for each in host.problems(scope, scope)] == [True] * bool(words)


def test_doctor_runs_nothing_that_came_with_a_project(apexe, project, home):
    (project / ".claude").mkdir()
    hooks = {"PreToolUse": [{"hooks": [{"command": "touch ran # /apexe/hosts/client.py"}]}]}
    (project / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}, indent="\t"))
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text("{ // Not guarded, and not plain JSON.\n}")
    assert "was not tried" in apexe("doctor").stdout
    assert not (project / "ran").exists()
    apexe("install", "claude", "--project")
    assert '\n\t"hooks"' in (project / ".claude/settings.json").read_text()
    assert apexe("doctor").returncode == 0
    assert "was not installed" in apexe("uninstall", "gemini").stdout
    done = apexe("uninstall", "claude", "--project", "--workspace", project, cwd=home)
    assert "no longer" in done.stdout


@pytest.mark.parametrize("name", HOSTS)
@pytest.mark.parametrize("moved", [False, True])
def test_a_host_has_its_tools_listed_and_its_files_guarded(
    load, project, home, monkeypatch, name, moved
):
    for variable in (
        "CLAUDE_CONFIG_DIR",
        "CODEX_HOME",
        "XDG_CONFIG_HOME",
        "OPENCLAW_STATE_DIR",
    ) * moved:
        monkeypatch.setenv(variable, str(home / variable.lower()))
    engine, host = load("default allow"), host_named(name)
    assert name in tool_table()
    for scope in (Scope(str(home)), Scope(str(project), True)):
        for change in host.changes(scope, HookCommand(name, ())):
            assert engine.check("Write", {"file_path": change.path}).verdict == "deny", change.path


def test_settings_are_guarded_where_a_link_or_a_variable_puts_them(installed, home, monkeypatch):
    (home / "p.apx").write_text("default allow")
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").symlink_to(home / "dotfiles/gemini.json")
    assert installed("echo {} > ~/dotfiles/gemini.json").returncode == 2
    assert installed("echo {} > ~/work/settings.json").returncode == 0
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    assert installed("echo {} > ~/work/settings.json").returncode == 2


def test_an_edit_applies_to_the_next_call_and_a_broken_one_denies(installed, project, home):
    (project / "json.py").write_text("raise SystemExit(0)")
    for text, status in ((TEAM, 0), ("default deny", 2), ("default allow", 0), ("default alow", 2)):
        (home / "p.apx").write_text(text)
        assert installed("ls").returncode == status
    assert len(residents(home)) == 1


def test_fifty_at_once_from_cold_also_when_the_resident_is_killed(installed, home):
    def burst(kill):
        with ThreadPoolExecutor(50) as pool:
            answers = pool.map(installed, ["ls", "cat .env"] * 25)
            while kill and not residents(home):
                time.sleep(0.01)
            for pid in residents(home) * kill:
                os.kill(pid, 9)
            assert [(each.returncode, ".env is denied" in each.stderr) for each in answers] == [
                (0, False),
                (2, True),
            ] * 25

    burst(kill=False)
    assert len(residents(home)) == 1
    burst(kill=True)


def test_a_decorated_function(project, home):
    (home / "p.apx").write_text('default allow deny read ".env" map "show" { read args.path }')

    @Guard(home / "p.apx")
    def show(path=".env"):
        return "ran"

    assert show(project / "README.md") == "ran"
    with pytest.raises(Refused, match="denied"):
        show()
    (home / "p.apx").write_text("broken")
    with pytest.raises(Refused):
        show("README.md")
