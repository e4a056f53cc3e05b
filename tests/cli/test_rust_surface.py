"""The flags and files of Rust apexe. A number is a fault's in its contract."""

import json
import subprocess

import pytest
import yaml

from apexe import Caller
from apexe.cli import build_parser, options
from apexe.config import Config


def engine_for(*words):
    args = build_parser().parse_args(["serve", *map(str, words)])
    args.config = Config.load()
    return options.load_engine(args)


@pytest.fixture
def acl(home):
    def acl(*rules, default="deny"):
        listed = [{"callers": ["*"], "effect": "allow", **rule} for rule in rules]
        (home / "acl.yaml").write_text(yaml.dump({"default_effect": default, "rules": listed}))
        return home / "acl.yaml"

    return acl


def test_1_2_what_is_listed_is_what_can_be_called(project):
    engine = engine_for("--prefix", "cli.git.s", "--tags", "cli,git")
    listed = [module.id for module in engine.usable_modules(Caller(), "mcp")]
    assert listed == ["cli.git.show", "cli.git.status"]
    assert [engine.check(each).verdict for each in (*listed, "cli.pwd")] == [
        "allow",
        "allow",
        "deny",
    ]


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ({"targets": ["cli.l*"]}, "allow"),
        ({"targets": ["$not", "cli.ls"]}, "deny"),
        ({"targets": ["$or", "cli.pwd", "cli.ls"], "callers": ["@external"]}, "allow"),
        ({"targets": ["*"], "callers": ["@system"]}, "deny"),
        ({"targets": ["*"], "approval": "required"}, "ask"),
        ({"targets": ["*"], "conditions": {"roles": ["dev"]}}, "deny"),
        (
            {
                "targets": ["*"],
                "conditions": {"$not": {"roles": ["dev"]}, "max_call_depth": {"lte": 2}},
            },
            "allow",
        ),
        ({"targets": ["*"], "conditions": {"arguments": {"has_none_of": ["all"]}}}, "deny"),
        ({"targets": ["*"], "conditions": {"moon": "full"}}, "deny"),
    ],
)
def test_acl_rules(project, acl, rule, verdict):
    assert engine_for("--acl", acl(rule)).check("cli.ls", {"all": True}).verdict == verdict


def test_the_first_match_wins_and_an_unreadable_deny_fires(project, acl):
    file = acl(
        {"targets": ["cli.pwd"]},
        {"targets": ["*"], "effect": "deny", "conditions": {"moon": 1}},
        default="allow",
    )
    engine = engine_for("--acl", file)
    assert (engine.check("cli.pwd").verdict, engine.check("cli.ls").verdict) == ("allow", "deny")
    assert [module.id for module in engine.usable_modules(Caller(), "mcp")] == ["cli.pwd"]
    assert "/bin/" not in json.dumps(engine.check("cli.ls").as_json())  # 22


def test_an_acl_adds_to_a_policy(project, acl):
    engine = engine_for("--acl", acl({"targets": ["cli.cat"]}), "--policy", "strict")
    assert [
        engine.check("cli.cat", {"file": [each]}).verdict for each in ("README.md", ".env")
    ] == ["allow", "deny"]
    assert engine.check("cli.pwd").verdict == "deny"


@pytest.mark.parametrize("targets", [["cli.git-log"], ["CLI.LS"], ["git.log"], [], ["a", "$not"]])
def test_18_a_target_that_would_guard_nothing_stops_the_start(apexe, acl, targets):
    done = apexe("serve", "--acl", acl({"targets": targets, "effect": "deny"}))
    assert done.returncode == 1
    assert "acl.yaml:" in done.stderr


def test_10_approval_follows_what_is_sent(project, acl, home):
    annotations = {
        "requires_approval": True,
        "x-apexe-approval-basis": "flags",
        "x-apexe-escalating-params": ["all"],
    }
    module = {
        "module_id": "cli.git.log",
        "target": "exec://git log",
        "annotations": annotations,
        "input_schema": {"properties": {"all": {"type": "boolean"}}},
    }
    (home / ".apexe/bindings").mkdir(parents=True)
    (home / ".apexe/bindings/a.binding.yaml").write_text(yaml.dump({"bindings": [module]}))
    engine = engine_for("--acl", acl(default="allow"), "--enable-approval", "--no-retry")
    assert [
        engine.check("cli.git.log", args).verdict for args in ({}, {"all": False}, {"all": True})
    ] == ["allow", "allow", "ask"]
    assert "retry" not in [stage.name for stage in engine.stages]


def test_12_13_30_the_path_guard(apexe, project, home):
    (project / "system").symlink_to("/etc")
    engine = engine_for("--policy", "permissive")
    assert engine.check("cli.touch", {"file": ["missing/../system/x"]}).verdict == "deny"
    assert (
        engine.check("cli.grep", {"pattern": "a", "file": [str(home)], "recursive": True}).verdict
        == "deny"
    )
    assert engine.check("cli.cp", {"source": ["/etc/hosts"], "destination": "x"}).verdict == "allow"
    answers = [
        apexe("policy", "--path", "system/x", "--mode", mode, "--format", "json")
        for mode in ("write", "read")
    ]
    assert [(each.returncode, json.loads(each.stdout)["decision"]) for each in answers] == [
        (0, "deny"),
        (0, "allow"),
    ]
    assert apexe("policy", "--path", str(home)).stdout.startswith("DENY")


def test_26_the_settings_for_a_client_keep_every_flag(apexe, project, acl):
    acl()
    flags = [
        "--acl",
        "../acl.yaml",
        "--bindings-dir",
        "b",
        "--prefix",
        "cli",
        "--no-retry",
        "--enable-approval",
    ]
    shown = json.loads(apexe("serve", "--show-config", "cursor", "--name", "mine", *flags).stdout)
    words = shown["mcpServers"]["mine"]["args"]
    assert {
        f"{project.parent}/acl.yaml",
        f"{project}/b",
        *flags[4:],
        "apexe:permissive.apx",
    } <= set(words)


def test_a_flag_beats_the_environment_which_beats_the_file(apexe, home, monkeypatch):
    apexe("config", "--init")
    (home / ".apexe/config.yaml").write_bytes(
        b"\xef\xbb\xbfdefault_timeout: 5\r\nscan_depth: 3\r\nlog_levle: warn\r\n"
    )
    monkeypatch.setenv("APEXE_TIMEOUT", "6")
    done = apexe("config", "--show")
    assert (
        yaml.safe_load(done.stdout)["default_timeout"],
        yaml.safe_load(done.stdout)["scan_depth"],
    ) == (6, 3)
    assert "did you mean `log_level`?" in done.stderr
    assert yaml.safe_load(apexe("--timeout", "7", "config").stdout)["default_timeout"] == 7


def test_list_manual_and_completion(apexe, acl):
    listed = json.loads(
        apexe(
            "list", "--verbose", "--format", "json", "--acl", acl({"targets": ["cli.cat"]})
        ).stdout
    )
    assert [each["x-acl-effect"] for each in listed["modules"][:2]] == ["allow", "deny"]
    assert ".SS serve" in apexe("--man").stdout
    script = (
        apexe("completion", "bash").stdout
        + 'COMP_WORDS=(apexe scan --dr) COMP_CWORD=2; _apexe; echo "$COMPREPLY"'
    )
    assert (
        subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout
        == "--dry-run\n"
    )
