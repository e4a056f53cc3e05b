"""The builder and the parser agree, and so do a module and the shell."""

import json
import random
import shlex

import pytest

from apexe import InvalidCall
from apexe.catalog import shipped
from apexe.catalog.builder import build_argv
from apexe.catalog.modules import Module
from apexe.catalog.overlays import read_overlay
from apexe.catalog.parser import parse_argv
from apexe.catalog.schema import input_schema
from tests.conftest import TEAM

TEXTS = [
    "README.md",
    ".env",
    "src",
    ".",
    "../.bashrc",
    "keys/id_ed25519",
    "a b",
    "-x",
    "--output=x",
    "--",
    "$(a)",
    "é'\"",
    "*",
    "=",
]


def random_value(chance, schema):
    kind = schema["type"] if isinstance(schema["type"], str) else chance.choice(schema["type"])
    if kind == "array":
        return [random_value(chance, schema["items"]) for _ in range(chance.randint(1, 3))]
    values = {"boolean": [True], "integer": [0, 7], "string": schema.get("enum", TEXTS)}
    return chance.choice(values[kind])


def random_calls(module, count):
    chance, schema = random.Random(module.id), module.input_schema
    for _ in range(count):
        odds = min(0.5, 3 / (len(schema["properties"]) or 1))
        names = [
            name
            for name, each in schema["properties"].items()
            if not each.get("x-apexe-exec")
            and (name in schema.get("required", ()) or chance.random() < odds)
        ]
        args = {name: random_value(chance, schema["properties"][name]) for name in names}
        try:
            yield args, build_argv(module, args)
        except InvalidCall:
            assert "'-" in str(args)


def test_every_shipped_entry_loads():
    assert len([shipped.lookup(name) for name in shipped.names()]) >= 150


@pytest.mark.parametrize("name", ["sort", "cp", "ls", "cut", "diff", "rm", "wc", "rg", "wget"])
def test_parsing_a_built_argv_gives_back_its_arguments(name):
    module = Module(f"cli.{name}", name, input_schema=input_schema(shipped.lookup(name)))
    for args, argv in random_calls(module, 150):
        parsed = parse_argv(module.command, argv[1:])
        found = {**parsed.flags(), **parsed.bound_operands()}
        sent = {
            key: [] if value is True else [*map(str, value if isinstance(value, list) else [value])]
            for key, value in args.items()
        }
        assert {key: [*values] for key, values in found.items()} == sent
        assert not parsed.strays


def test_a_module_and_the_same_command_in_a_shell_get_one_verdict(load):
    engine = load(TEAM + "ask write when destructive")
    verdicts = set()
    for module in engine.modules.values():
        for args, argv in random_calls(module, 25):
            typed = engine.check("Bash", {"command": shlex.join(argv)})
            assert engine.check(module.id, args).verdict == typed.verdict, argv
            verdicts.add(typed.verdict)
    assert verdicts == {"allow", "ask", "deny"}


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("cli.find", {"path": ["-delete"]}),
        ("cli.git.log", {"revision": "--output=x"}),
        ("cli.find", {"path": ["."], "name": "-exec"}),
        ("cli.cat", {"file": ["a\nb"]}),
    ],
)
def test_no_value_becomes_an_option(load, tool, args):
    assert load("default allow").check(tool, args).verdict == "deny"


def test_an_overlay_of_version_1_1_loads(home):
    overlay = {"schema_version": "1.1", "command": "cat", "variant": "gnu"}
    (home / "cat.json").write_text(json.dumps(overlay | {"cross_flag_ordering": False}))
    assert read_overlay(str(home / "cat.json")).data["command"] == "cat"
