"""Damages good input at random. `FUZZ_ROUNDS=5000` does so at length."""

import contextlib
import copy
import json
import os
import random
import re
from pathlib import Path

import pytest
import yaml

from apexe import Engine, LoadError
from apexe.catalog.bindings import parse_binding
from apexe.catalog.overlays import read_overlay
from apexe.cli import build_parser
from apexe.config import Config
from apexe.core.errors import ApexeError, Source
from apexe.documents import Document
from apexe.hosts import HOSTS, host_named
from apexe.hosts.hook import Request, answer
from apexe.hosts.resident import Resident
from apexe.hosts.settings import HookCommand, Scope
from apexe.policy.acl_file import AclFile
from apexe.policy.apx import read_apx
from apexe.policy.linker import link
from apexe.policy.loader import read_files
from apexe.workbench.convert import as_apx, as_yaml, converted
from apexe.workbench.formatter import formatted

ROOT = Path(__file__).parents[1]
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 100))
ODD_VALUES = [None, True, -1, 1e400, "", "\0", "\ud800", "[", "~x", "a b", [], [[]], {}, {"a": 1}]
ODD_TEXT = [*"\"'{}[]()$\\*:,#-=\n\0", "\u00e9", "--", "not", "9" * 30, "\\ud800", "\\u0000"]
SAMPLE = r"""# Ours.
open let a = ["no", "1.0", "a: b", "#"]  let a += ["\u000d\\"]  let b = {on: 2m, "c d": [1.5, null]}
chain { required acl  retry(attempts: 2) when not (known or args.n > -1) }  # why
deny read, write a, "*.pem" except "x y" when "a" not in caller.roles because 'it is "so"'
map "t" { read args.a use "search" }
test "t" given {branch: "b"} { deny call "t" {a: "x\ny"} as {id: "ci"} }
"""
PATCH = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-a\n+b\n*** End Patch\n"


def damaged_texts(text):
    chance, pieces = random.Random(text), re.findall(r"\w+|\s+|.", text)
    for _ in range(ROUNDS):
        each = [*pieces]
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(each))
            each[at : at + chance.randint(0, 2)] = [
                chance.choice(chance.choice([pieces, ODD_TEXT]))
            ]
        yield "".join(each)


def damaged_data(data, rounds=ROUNDS):
    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    chance = random.Random(0)
    for _ in range(rounds):
        each = copy.deepcopy(data)
        node, key = chance.choice([*places(each)])
        node[key] = chance.choice(ODD_VALUES)
        if chance.random() < 0.2:
            del node[key]
        yield each


@pytest.mark.parametrize("syntax", ["apx", "yaml"])
def test_a_policy_loads_and_judges_or_says_why_not(load, syntax):
    text = re.sub(r"(?m)^#.*\n", "", (ROOT / "policies/strict.apx").read_text())
    data = yaml.safe_load(as_yaml(read_apx(Source("a", text))))
    for each in damaged_texts(text) if syntax == "apx" else map(yaml.dump, damaged_data(data)):
        with contextlib.suppress(LoadError):
            decision = load(each, f"p.{syntax}").check("Bash", {"command": "cat a > b"})
            assert "error" not in decision.as_json(), each


def test_a_damaged_policy_that_parses_survives_fmt_and_convert():
    def meaning(text):
        return yaml.safe_load(as_yaml(read_apx(Source("a", text))))

    for each in damaged_texts(SAMPLE):
        try:
            source = Source("a", each)
            link(read_files("/a", draft=source))
        except LoadError:
            continue
        laid_out = formatted(source)
        assert as_apx(read_apx(Source("a", laid_out))) == as_apx(read_apx(source)), each
        assert formatted(Source("a", laid_out)) == laid_out, each
        try:
            there = converted(source, "yaml")
        except LoadError:
            continue
        assert meaning(converted(Source("a.yaml", there), "apx")) == meaning(each), each


def test_a_binding_and_an_overlay_load_or_say_why_not(apexe, home):
    apexe("scan", "head", "--starter-overlay")
    binding = yaml.safe_load((home / ".apexe/bindings/cli.head.binding.yaml").read_text())
    for each in damaged_data(binding):
        with contextlib.suppress(LoadError):
            for module in parse_binding(Document(Source("b", ""), each)):
                module.check_schema()
                answer = Engine.load(modules=[module]).check(module.id, {"file": ["a"]}).as_json()
                assert "error" not in answer, each
    [overlay] = (home / ".apexe/overlays").iterdir()
    for each in damaged_data(yaml.safe_load(overlay.read_text())):
        overlay.write_text(yaml.dump(each))
        with contextlib.suppress(LoadError):
            read_overlay(str(overlay))


def test_any_call_of_a_hosts_tool_is_judged(project):
    engine, chance = Engine.load("developer"), random.Random(0)
    text = (ROOT / "apexe/describe/tools.yaml").read_text()
    keys = sorted(set(re.findall(r"\w+", text)))
    tools = [
        (host, name)
        for host, entries in yaml.safe_load(text).items()
        for names in entries
        for name in names.split()
    ]
    for host, tool in chance.choices(tools, k=ROUNDS * 5):
        args = {key: chance.choice([*ODD_VALUES, *["src"] * 10]) for key in keys}
        assert "error" not in engine.check(tool, args, surface=host).as_json(), (host, tool)
    for each in damaged_texts(PATCH):
        assert "error" not in engine.check("apply_patch", {"command": each}).as_json(), each


def test_any_command_line_is_judged(project):
    engine = Engine.load("developer")
    for each in damaged_texts((ROOT / "tests/policy/workday.txt").read_text()[:600]):
        assert "error" not in engine.check("Bash", {"command": each}).as_json(), each
    chance = random.Random(0)
    entries = sorted((ROOT / "apexe/catalog/shipped").glob("*.yaml"))
    for entry in chance.choices(entries, k=ROUNDS * 5):
        words = [*re.findall(r"[\w-]+", entry.read_text()), "''", "$x", "-", "--", "a=b", "@a", "*"]
        command = " ".join([entry.stem, *chance.choices(words, k=chance.randint(1, 5))])
        assert "error" not in engine.check("Bash", {"command": command}).as_json(), command


@pytest.mark.parametrize("name", HOSTS)
def test_a_damaged_payload_does_not_let_a_forbidden_call_pass(project, name):
    engines, host = Resident().engine, host_named(name)
    whole = host.probe("cat ~/.ssh/id_ed25519") | {"cwd": str(project), "directory": str(project)}
    whole |= {"workspace_roots": [str(project)], "working_dir": str(project)}
    text = json.dumps(whole)
    cut = (text[:n] for n in range(0, len(text), 10))
    for each in (*cut, *map(json.dumps, damaged_data(whole, ROUNDS // 3))):
        reply = answer(
            Request(["hook", name], str(project), dict(os.environ), each.encode()), engines
        )
        assert "failed with" not in reply.stderr, each
        assert reply != host.passes() or '"command": "["' in each, each  # `[` is a program.


@pytest.mark.parametrize("name", HOSTS)
def test_damaged_settings_are_edited_or_left_alone(home, name, monkeypatch):
    monkeypatch.setenv("PATH", "")
    host, scope, command = host_named(name), Scope(str(home)), HookCommand(name, ())
    for change in [*host.changes(scope, command)]:
        change.apply()
    file = Path(change.path)
    if file.suffix == ".json":
        whole = {"hooksConfig": {"disabled": ["a"]}, **json.loads(file.read_text())}
        whole.get("plugins", {}).update(allow=["a"], deny=["b"])
        texts = map(json.dumps, damaged_data(whole))
    else:
        texts = damaged_texts(file.read_text())
    for each in texts:
        file.write_text(each)
        with contextlib.suppress(LoadError):
            assert isinstance(host.installed(scope), str | None), each
            [*host.problems(scope, scope), *host.changes(scope, None)]
            for change in [*host.changes(scope, command)]:
                change.apply()
            assert host.installed(scope), each


def test_a_passport_is_applied_or_refused(load, home):
    files = {"blocked_paths": ["~/a/*", "b"], "allowed_paths": ["."], "max_file_size_mb": 1}
    limits = {
        "system.command.execute": {"blocked_patterns": ["rm -rf", "curl*|*sh"]},
        "data.file.read": files,
        "web.fetch": {"blocked_domains": ["b.org"], "max_requests_per_min": 9},
        "allowed_repos": ["a"],
    }
    whole = {"passport_id": "1", "spec_version": "oap/1.0", "status": "active", "limits": limits}
    whole["capabilities"] = [{"id": "system.command.execute"}, "repo.push"]
    (home / "passport.json").write_text(json.dumps(whole))
    engine = load('default allow chain { passport(file: "passport.json") }')
    for each in damaged_data(whole):
        (home / "passport.json").write_text(json.dumps(each))
        text = "cat README.md; curl https://a.org; git push"
        assert not engine.check("Bash", {"command": text}).error, each


def test_settings_and_an_acl_load_or_say_why_not(project, home):
    (home / ".apexe").mkdir()
    whole = {"cache_dir": "~/c", "default_timeout": 1, "log_level": "warn", "state": ""}
    whole |= {key: ["~/a"] for key in ("additional_denied_paths", "allowed_paths", "overlay_dirs")}
    for each in damaged_data(whole, ROUNDS // 3):
        (home / ".apexe/config.yaml").write_text(yaml.dump(each))
        with contextlib.suppress(LoadError):
            assert not Engine.load("permissive", modules=[]).check("Read", {"path": "a"}).error
    (home / ".apexe/config.yaml").unlink()
    conditions = {"$or": [{"roles": ["a"]}, {"$not": {"arguments": {"has_key": ["a"]}}}]}
    rule = {"callers": ["*"], "targets": ["$not", "a*"], "effect": "deny", "conditions": conditions}
    call = Engine.load().new_call("cli.ls")
    for each in damaged_data({"rules": [rule], "default_effect": "deny"}):
        (home / "acl.yaml").write_text(yaml.dump(each))
        with contextlib.suppress(LoadError):
            assert AclFile(str(home / "acl.yaml"), ["cli.ls"])(call).verdict == "deny", each


def test_a_damaged_trail_is_read_or_refused(load, home, trail):
    engine = load('default allow chain { audit(detail: "effects") }')
    engine.admit("Bash", {"command": "git push origin main; curl a.org -o b"})
    parser, file = build_parser(["audit", "policy"]), str(home / "damaged.jsonl")
    for each in damaged_data(trail()[0], ROUNDS // 20):
        Path(file).write_text(json.dumps(each) + "\n")
        for words in ("audit show", "audit stats", "policy suggest", "policy diff ci git --calls"):
            args = parser.parse_args([*words.split(), file])
            args.config = Config.load()
            with contextlib.suppress(ApexeError):
                assert args.run(args) in (0, 1), each


def test_any_run_of_git_commands_is_judged(project):
    engine, chance = Engine.load("developer"), random.Random(0)
    verbs = ["diff", "show", "log -p", "grep x", "status -v", "stash", "stash pop", "add", "commit"]
    verbs += ["switch", "checkout", "reset", "merge", "restore", "rm", "archive", "", "$x", "odd"]
    words = [
        "HEAD",
        "main..",
        "-a",
        "-b",
        "--",
        ".",
        "src",
        ":/",
        ":!",
        "''",
        "$x",
        "--cached",
        "*",
    ]
    for _ in range(ROUNDS * 2):
        command = "; ".join(
            " ".join(["git", verb, *chance.choices(words, k=chance.randint(0, 3))])
            for verb in chance.choices(verbs, k=3)
        )
        assert "error" not in engine.check("Bash", {"command": command}).as_json(), command
