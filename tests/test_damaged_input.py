"""Damages good input at random. `FUZZ_ROUNDS=5000` does so at length."""

import contextlib
import copy
import os
import random
import re
from pathlib import Path

import pytest
import yaml

from apexe import Engine, LoadError
from apexe.catalog.bindings import parse_binding
from apexe.catalog.overlays import read_overlay
from apexe.core.errors import Source
from apexe.documents import Document
from apexe.policy.apx import read_apx
from apexe.workbench.convert import as_yaml

ROOT = Path(__file__).parents[1]
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 100))
ODD_VALUES = [None, True, -1, 1e400, "", "\0", "\ud800", "[", "~x", "a b", [], [[]], {}, {"a": 1}]
ODD_TEXT = [*"\"'{}[]()$\\*:,#-=\n\0", "\u00e9", "--", "not", "9" * 30]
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


def damaged_data(data):
    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    chance = random.Random(0)
    for _ in range(ROUNDS):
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
