import json
import os
import pty
import subprocess


def test_check_exits_by_verdict(apexe, project):
    statuses = [apexe("check", text).returncode for text in ("ls", "cat .env", "rm README.md", "")]
    assert statuses == [0, 1, 3, 2]
    assert apexe("check", "ls", "--policy", "nowhere.apx").returncode == 2
    assert "deny   read  .env  apexe:secrets.apx:" in apexe("check", "cat .env").stdout


def test_users_text_cannot_move_the_cursor(apexe, project):
    assert "\x1b" not in apexe("check", "cat '/\x1b[2J'").stdout


def test_batch_answers_every_line_in_order(apexe, project):
    lines = [
        '\ufeff{"command": "cat app.py", "cwd": "src"}\r',
        '{"tool": "cli.rm", "args": {"file": ["a"]}, "caller": {"id": "ci", "roles": ["dev"]}}',
        *(
            "",
            "{",
            "[]",
            '{"command": 1}',
            '{"tool": "Read"}',
            '{"tool": "a", "args": 1}',
            "[" * 99999,
        ),
        '{"command": "cat \\ud800"}',
        '{"command": "cat todo.txt", "CWD": "../notes"}',
    ]
    done = apexe("check", "--batch", stdin="\n".join(lines) + "\n")
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [each["verdict"] for each in answers] == ["allow", "ask", *["deny"] * 9]
    assert not any("error" in each for each in answers)
    assert answers[0]["known"]
    assert answers[0]["effects"][1]["subject"] == f"{project}/src/app.py"


def test_policy_test_fails_with_the_case(apexe, home):
    (home / "p.apx").write_text('default ask\ntest "t" {\n  ask read "a"\n  allow shell "ls"\n}')
    done = apexe("policy", "test", "p.apx")
    assert done.returncode == 1
    assert 'p.apx:4:3: "t": expected allow, got ask' in done.stdout
    assert "1 passed, 1 failed" in done.stdout


def test_policy_shows_the_chain_and_the_boundary(apexe, project):
    shown = apexe("policy").stdout
    assert "retry(attempts: 3, backoff: 0.2) when idempotent" in shown
    assert "~/.ssh" in shown


def test_a_broken_configuration_stops_the_start(apexe, home):
    (home / ".apexe").mkdir()
    (home / ".apexe/config.yaml").write_text("additional_denied_paths: [a\n")
    done = apexe("serve")
    assert done.returncode == 1
    assert "config.yaml:2:1" in done.stderr


def test_from_a_terminal_serve_says_how_to_connect(project):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        ["apexe", "serve"], stdin=theirs, stderr=subprocess.PIPE, text=True
    ) as server:
        os.write(ours, b"\x04")
        said = server.communicate(timeout=30)[1]
    assert "policy apexe:strict.apx" in said
    assert '"mcpServers"' in said
