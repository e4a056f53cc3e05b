import json
import subprocess

import pytest

from apexe import Refused

COMMAND, READ, WRITE, FETCH = (
    "system.command.execute",
    "data.file.read",
    "data.file.write",
    "web.fetch",
)
MERGE, MESSAGE = "code.repository.merge", "messaging.message.send"
CAPABILITIES = {MERGE: "repo.pr.create", MESSAGE: "messaging.send"}
IMAGE = {
    "allowed_providers": ["a"],
    "allowed_output_formats": ["png"],
    "max_prompt_length": 5,
    "max_referenced_images": 0,
    "max_output_images": 1,
}
CASES = [
    (
        COMMAND,
        {"allowed_commands": ["echo", "git log"]},
        "Bash",
        {
            "echo a && git log -1": "",
            "git push": "command_not_allowed",
            "echo $(id)": "command_not_allowed",
            "echo x > f": "unknown_capability",
            "./echo": "command_not_allowed",
        },
    ),
    (
        COMMAND,
        {"blocked_patterns": ["rm -rf", "git push", "sudo"]},
        "Bash",
        {
            "rm a": "",
            "rm -f -r a": "blocked_pattern",
            "git  -C . push": "blocked_pattern",
            "env sudo ls": "blocked_pattern",
            "cat .env": "blocked_pattern",
        },
    ),
    (COMMAND, {"allowed_commands": "ls"}, "Bash", {"ls": "invalid_limit"}),
    (COMMAND, {"blocked_patterns": ["rm\xa0-rf"]}, "Bash", {"ls": "invalid_limit"}),
    (COMMAND, {"max_execution_time": float("nan")}, "Bash", {"ls": "invalid_limit"}),
    (FETCH, {"blocked_domains": ["https://a.org"]}, "WebFetch", {"https://a.org": "invalid_limit"}),
    (
        COMMAND,
        {"blocked_patterns": ["echo*|*sh", "id"]},
        "Bash",
        {
            "echo a | sh": "blocked_pattern",
            "echo ID": "blocked_pattern",
            f"echo idle '{'echo|' * 5000}'": "",
        },
    ),
    (COMMAND, {"max_memory": 1}, "Bash", {"ls": "unsupported_limit"}),
    (
        READ,
        {"allowed_paths": ["src"], "max_file_size_bytes": 99},
        "Read",
        {"src/app.py": "", "src/../README.md": "path_not_allowed", "src/a.pem": "blocked_pattern"},
    ),
    (READ, {"max_file_size_bytes": 2}, "Read", {"README.md": "file_too_large"}),
    (
        WRITE,
        {"allowed_extensions": [".md"], "blocked_paths": ["src"]},
        "Write",
        {"a.md": "", "Makefile": "extension_not_allowed", "src/a.md": "path_blocked"},
    ),
    (
        FETCH,
        {"allowed_domains": ["a.org"], "blocked_domains": ["x.a.org"]},
        "WebFetch",
        {
            "https://www.a.org": "",
            "https://x.a.org": "domain_blocked",
            "https://aa.org": "domain_not_allowed",
            "http://0x7f000001": "private_network_destination",
        },
    ),
    (
        FETCH,
        {"max_requests_per_min": 1},
        "WebFetch",
        {"https://a.org/1": "", "https://a.org/2": "rate_limit_exceeded"},
    ),
    (
        "web.browser",
        {"allowed_domains": ["a.org"]},
        "Browser",
        {
            "https://a.org": "",
            "https://b.org": "domain_not_allowed",
            "": "interactive_browser_unsupported",
        },
    ),
    (
        "mcp.tool.execute",
        {"allowed_servers": ["a"], "allowed_tool_prefixes": ["get"]},
        None,
        {
            "mcp__a__get_x": "",
            "mcp__b__get": "mcp_server_not_allowed",
            "mcp__a__put": "mcp_tool_not_allowed",
            "other": "unknown_capability",
        },
    ),
    (
        "agent.session.create",
        {"max_concurrent": 1},
        "Agent",
        {"one": "", "two": "concurrent_limit_exceeded"},
    ),
    (
        MESSAGE,
        {"allowed_recipients": ["ops"]},
        "messaging.send",
        {"ops": "", "all": "recipient_not_allowed", None: "missing_required_context"},
    ),
    (
        MERGE,
        {"allowed_repos": ["shop"]},
        "git.create_pr",
        {"acme/shop": "", "acme/bank": "repo_not_allowed"},
    ),
    (
        "media.image.generate",
        IMAGE,
        "image_gen.imagegen",
        {"cat": "", "a long cat": "prompt_too_large"},
    ),
]


@pytest.fixture
def passport(home):
    def passport(pack, limits, status="active"):
        capabilities = [{"id": CAPABILITIES.get(pack, pack)}]
        content = {
            "passport_id": "1",
            "spec_version": "oap/1.0",
            "status": status,
            "capabilities": capabilities,
            "limits": {pack: limits},
        }
        (home / "passport.json").write_text(json.dumps(content), "utf-8-sig")
        return 'default allow chain { audit passport(file: "passport.json") approval }'

    return passport


def code(engine, tool, value):
    args = dict.fromkeys(("command", "file_path", "url", "to", "repository", "prompt"), value) | {
        "provider": "a"
    }
    try:
        engine.admit(tool or value, args)
    except Refused as refusal:
        return refusal.code.removeprefix("oap.")
    return ""


@pytest.mark.parametrize(("pack", "limits", "tool", "codes"), CASES)
def test_limits(load, passport, pack, limits, tool, codes):
    engine = load(passport(pack, limits))
    assert {value: code(engine, tool, value) for value in codes} == codes


def test_git_may_print_files_from_several_allowed_folders(load, passport, project, home):
    text = passport(READ, {"allowed_paths": ["src", "docs"]})
    content = json.loads((home / "passport.json").read_text("utf-8-sig"))
    content["capabilities"].append({"id": COMMAND})
    (home / "passport.json").write_text(json.dumps(content))
    (project / "docs").mkdir()
    (project / "docs/a.md").touch()
    engine, codes = load(text), []
    for paths in (["src", "docs"], ["README.md"]):
        subprocess.run(["git", "add", *paths], check=True)
        codes.append(code(engine, "Bash", "git diff --cached"))
    assert codes == ["", "path_not_allowed"]


def test_status_is_a_kill_switch_and_the_file_is_guarded(load, passport, home):
    engine = load(passport(COMMAND, {}))
    assert (code(engine, "Bash", "ls"), code(engine, "Bash", "rm ../passport.json")) == (
        "",
        "ACL_DENIED",
    )
    passport(COMMAND, {}, "suspended")
    assert code(engine, "Bash", "ls") == "passport_suspended"
    passport(COMMAND, {}, "active")
    text = (home / "passport.json").read_text("utf-8-sig")
    (home / "passport.json").write_text('{"status": "suspended", ' + text[1:])
    assert code(engine, "Bash", "ls") == "passport_invalid"
    (home / "passport.json").unlink()
    assert code(engine, "Bash", "ls") == "passport_not_found"


def test_a_limit_that_cannot_be_enforced_is_reported_at_load(load, passport, caplog):
    load(passport("agent.session.create", {"max_session_duration": 60}))
    assert "`max_session_duration` cannot be enforced" in caplog.text
    load(passport("blocked_patterns", ["sudo"]))
    assert "`blocked_patterns` is ignored" in caplog.text
    load(passport(f"{COMMAND}.v1", {"blocked_patterns": ["sudo"]}))
    assert f"so {COMMAND} is denied" in caplog.text
