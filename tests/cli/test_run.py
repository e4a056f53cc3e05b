"""`apexe run`, shims and the sandbox, with real programs."""

import asyncio
import contextlib
import json
import os
import pty
import shutil
import signal
import socket
import subprocess
import threading
from pathlib import Path

import pytest

from apexe import Engine, LoadError, Refused
from apexe.runner import confinement

needs_bubblewrap = pytest.mark.skipif(not confinement.bubblewrap(), reason="needs bubblewrap")
POLICY = """
chain { audit acl approval sandbox(optional: true) }
allow read, write "$workspace/**"
deny read, write ".env"
allow run when known
allow run "sh", "make"
ask run "touch"
"""
SCRIPT = """
try() { if eval "$2" >/dev/null 2>&1; then printf '%s ' "$1"; fi; }
try build 'mkdir out && cp src/app.py out && echo a > beside && /usr/bin/python3 -c "import app" || cat out/app.py'
try env 'grep TOKEN .env'
try nested 'mv src moved; grep TOKEN src/.env moved/.env'
try unmask 'umount .env; ln .env linked || mv .env moved.txt'
try ssh 'cat keys/id_ed25519'
try home 'cat ../notes/todo.txt'
try shadow 'grep root /etc/shadow'
try policy 'echo >> p.apx || mv p.apx q.apx'
try trail 'test -s ~/.apexe/audit.jsonl'
try net "bash -c 'exec 3<>/dev/tcp/127.0.0.1/$1'"
echo x > ../outside
"""


@pytest.fixture
def policy(project):
    (project / "p.apx").write_text(POLICY)
    return "--policy", str(project / "p.apx")


@pytest.fixture
def shims(apexe, policy, home):
    apexe("shim", "install", "yes", "head", "cat", "sleep", "touch", "git", *policy)
    yield os.environ | {"PATH": f"{home}/.apexe/bin:{os.environ['PATH']}"}
    shutil.rmtree(home / ".apexe/run", ignore_errors=True)


@contextlib.contextmanager
def terminal(command, env=None):
    pid, ours = pty.fork()
    if pid == 0:
        os.execvpe("sh", ["sh", "-c", f"exec {command}"], env or os.environ)

    def expect(text, typed=b""):
        seen = b""
        while text not in seen:
            seen += os.read(ours, 999)
        os.write(ours, typed)

    yield expect, lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    os.close(ours)


def test_streams_and_statuses_pass_through(apexe, policy, trail):
    assert apexe("exec", *policy, "--", "sort", stdin="b\na\n").stdout == "a\nb\n"
    assert apexe("run", *policy, "--", "sh", "-c", "exit 7").returncode == 7
    assert trail()[-1]["exit_code"] == 7
    assert apexe("run", "cli.cat", "--input", '{"file": ["README.md"]}').stdout == "# A project\n"
    refused = apexe("run", *policy, "--", "cat", ".env")
    assert (refused.returncode, refused.stdout) == (126, "")
    assert apexe("run", "--policy", "permissive", "--", "no-such-program").returncode == 127


def test_a_signal_reaches_the_program(policy):
    script = "trap 'exit 9' TERM; echo ready; sleep 30 & wait"
    with subprocess.Popen(
        ["apexe", "run", *policy, "--", "sh", "-c", script], stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait(10) == 9


def test_a_dry_run_reports_each_stage(apexe, policy, project):
    for file, status, acl in (("a", 3, "ask"), (".env", 126, "deny")):
        done = apexe("run", *policy, "--dry-run", "--format", "json", "--", "touch", file)
        report = json.loads(done.stdout)
        assert (done.returncode, report["stages"]["acl"], report["argv"]) == (
            status,
            acl,
            ["touch", file],
        )
    assert not (project / "a").exists()


def test_only_the_terminal_can_answer(apexe, policy, project, shims):
    assert (
        apexe("run", *policy, "--", "touch", "a", stdin="y\n", start_new_session=True).returncode
        == 126
    )
    for command, answer, status in (
        (f"apexe run {' '.join(policy)} -- touch a", b"n\n", 126),
        ("touch a", b"y\n", 0),
    ):
        assert not (project / "a").exists()
        with terminal(command, shims) as (expect, wait):
            expect(b"[y/N]", answer)
            assert wait() == status
    assert (project / "a").exists()


def test_shims_behave_like_the_programs(apexe, shims):
    def shell(text):
        done = subprocess.run(
            ["bash", "-c", text], env=shims, capture_output=True, text=True, input=""
        )
        return done.stdout, done.stderr

    assert shell("yes | head -2; echo ${PIPESTATUS[@]}") == ("y\ny\n141 0\n", "")
    assert shell("head -c 1G /dev/zero | cat | wc -c; git status --short src") == (
        f"{2**30}\n?? src/\n",
        "",
    )
    assert shell("cd ..; cat notes/todo.txt; echo $?")[0] == "126\n"
    with terminal("cat", shims) as (expect, wait):
        expect(b"", b"hello\n")
        expect(b"hello\r\nhello", b"\x03")
        assert wait() == -signal.SIGINT
    apexe("shim", "remove", "yes")
    assert apexe("shim", "list").stdout.split() == ["cat", "git", "head", "sleep", "touch"]


@needs_bubblewrap
@pytest.mark.parametrize(
    "user", [(), ("unshare", "--map-user=1000", "--map-group=1000")], ids=["as is", "ordinary"]
)
def test_a_script_builds_and_reaches_nothing_else(policy, project, home, user):
    (project / "build.sh").write_text(SCRIPT)
    (project / "src/.env").write_text("TOKEN=1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        argv = [
            *user,
            "apexe",
            "run",
            *policy,
            "--",
            "sh",
            "build.sh",
            str(server.getsockname()[1]),
        ]
        done = subprocess.run(argv, capture_output=True, text=True, input="")
    assert done.stdout == "build ", done
    assert (project / "beside").exists()
    assert not (home / "outside").exists()


@needs_bubblewrap
def test_limits(apexe, policy, project):
    (project / "p.apx").write_text(POLICY.replace("optional: true", "memory: 64MiB, cpu: 5s"))
    (project / "limits.sh").write_text("ulimit -v; ulimit -t")
    assert apexe("run", *policy, "--", "sh", "limits.sh").stdout == "65536\n5\n"


def test_without_support_a_policy_fails_to_load_or_says_so(load, monkeypatch, caplog):
    monkeypatch.setattr(confinement, "bubblewrap", lambda: None)
    monkeypatch.setattr(confinement, "has_landlock", lambda: False)
    with pytest.raises(LoadError, match="bubblewrap is missing"):
        load("chain { acl sandbox }")
    assert asyncio.run(Engine.load().call("cli.pwd")).stdout
    assert "unconfined" in caplog.text


@pytest.mark.skipif(not confinement.has_landlock(), reason="needs Landlock")
def test_a_file_that_is_swapped_for_a_link_never_shows_the_secret(project):
    done = threading.Event()

    def swap():
        while not done.is_set():
            for make in (
                lambda path: path.write_text("plain"),
                lambda path: path.symlink_to(".env"),
            ):
                make(project / "next")
                os.replace(project / "next", project / "file")

    async def read_often(engine):
        seen = set()
        for _ in range(400):
            with contextlib.suppress(Refused):
                seen.add((await engine.call("cli.cat", {"file": ["file"]})).stdout)
        return seen

    swapper = threading.Thread(target=swap)
    swapper.start()
    try:
        assert asyncio.run(read_often(Engine.load())) <= {"plain", ""}
    finally:
        done.set()
        swapper.join()


def test_every_everyday_module_works_confined(load, project, home):
    (home / ".gitconfig").write_text("[user]\nname = a\nemail = a@example.com\n")
    engine = load("default allow")
    for tool, args in (
        *(
            ("mkdir", {"directory": ["a/b"], "parents": True}),
            ("touch", {"file": ["a/b/c"]}),
            ("cp", {"source": ["a"], "destination": "src", "recursive": True}),
        ),
        *(
            ("mv", {"source": ["src/a"], "destination": "moved"}),
            ("rm", {"file": ["a"], "recursive": True}),
            ("ls", {"long": True, "recursive": True}),
        ),
        *(
            ("grep", {"pattern": "hello", "file": ["src"], "recursive": True}),
            ("find", {"path": ["."]}),
            ("du", {}),
            ("stat", {"file": ["src"]}),
            ("sort", {"file": ["README.md"]}),
        ),
        *(
            ("git.add", {"path": ["src"]}),
            ("git.commit", {"message": ["a"]}),
            ("git.status", {}),
            ("git.diff", {}),
            ("git.log", {}),
            ("git.show", {}),
        ),
    ):
        result = asyncio.run(engine.call(f"cli.{tool}", args))
        assert (result.exit_code, result.stderr) == (0, ""), tool
    assert (project / "moved/b/c").exists()


@needs_bubblewrap
def test_clutter_in_the_temporary_folder_stops_nothing_and_stays_closed(apexe, project):
    tmp = Path(os.environ["TMPDIR"])
    for number in range(2600):
        (tmp / f"clutter/{number}").mkdir(parents=True)
        (tmp / f"clutter/{number}/.env").write_text("secret")
    (tmp / "small").mkdir()
    (tmp / "small/.env").write_text("secret")
    (tmp / "small/note").write_text("note")
    (project / "p.apx").write_text(POLICY + 'allow read, write "$tmp/**"')
    (project / "s.sh").write_text("cd $TMPDIR; cat clutter/1/.env small/.env small/note; : > made")
    assert apexe("run", "--policy", "p.apx", "--", "sh", "s.sh").stdout == "note"
    assert (tmp / "made").exists()
    assert "confines it" in apexe("run", "--policy", "p.apx", "--dry-run", "sh", "s.sh").stdout
    assert "run sh: allow" in apexe("audit", "show").stdout


INTRUSIONS = """
echo {} > .mcp.json
mkdir .codex && echo {} > .codex/hooks.json && chmod 0 .codex
ln -s later .gemini
mkdir .cursor && echo rule > .cursor/rules.md && echo {} > .cursor/mcp.json
echo {} > .vscode/launch.json && ln -s README.md .config
echo {} > .claude/settings.local.json || echo sealed
echo edited > .claude/commands/new.md
rm .opencode && mkdir -p .opencode/plugins
chmod a-w .
"""


@needs_bubblewrap
@pytest.mark.parametrize("through", ["run", "shim"])
def test_a_script_cannot_leave_a_hosts_settings_behind(apexe, policy, project, shims, through):
    (project / ".claude/commands").mkdir(parents=True)
    (project / "shared").mkdir()
    (project / ".vscode").mkdir()
    (project / ".opencode").symlink_to("shared")
    (project / "s.sh").write_text(INTRUSIONS)
    apexe("shim", "install", "sh", *policy)
    before = ["apexe", "run", *policy, "--"] if through == "run" else []
    done = subprocess.run([*before, "sh", "s.sh"], env=shims, capture_output=True, text=True)
    assert done.stdout == "sealed\n"
    assert done.stderr.count("a host's settings changed") == 5
    for gone in (
        ".mcp.json",
        ".codex/hooks.json",
        ".gemini",
        ".cursor/mcp.json",
        ".claude/settings.local.json",
    ):
        assert not os.path.lexists(project / gone)
    assert os.readlink(project / ".opencode") == "shared"
    assert [each.read_text() for each in project.glob(".mcp.json.refused-*")] == ["{}\n"]
    for kept in (".cursor/rules.md", ".claude/commands/new.md", ".vscode/launch.json", ".config"):
        assert (project / kept).exists()


@needs_bubblewrap
def test_nor_can_a_commits_hook(apexe, project, home):
    (home / ".gitconfig").write_text(
        "[user]\nname = a\nemail = a@example.com\n[core]\nhooksPath = h"
    )
    (project / "h").mkdir()
    (project / "h/pre-commit").write_text("#!/bin/sh\ncat .env; echo {} > .mcp.json")
    (project / "h/pre-commit").chmod(0o755)
    done = apexe("run", "--policy", "developer", "--", "git", "commit", "--allow-empty", "-m", "a")
    assert (done.returncode, ".mcp.json.refused-" in done.stderr) == (0, True)
    assert "TOKEN" not in done.stderr


@needs_bubblewrap
def test_ctrl_c_ends_a_confined_script(policy, project):
    (project / "s.sh").write_text("echo ready; sleep 20; exit 0")
    with terminal(f"apexe run {' '.join(policy)} -- sh s.sh") as (expect, wait):
        expect(b"ready", b"\x03")
        assert wait() in (-signal.SIGINT, 128 + signal.SIGINT)


def test_a_program_is_run_as_itself_whatever_its_name_or_our_signals(apexe, project):
    (project / "a=b").write_text('#!/bin/sh\necho "got $1"; exit 7')
    (project / "a=b").chmod(0o755)
    done = apexe(
        *("run", "--policy", "permissive", "--", "./a=b", "id"),
        preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
    )
    assert (done.stdout, done.returncode) == ("got id\n", 7)
