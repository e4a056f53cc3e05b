"""What the builder writes, the parser reads back. `FUZZ_ROUNDS=5000` tries that at length."""

import os
import random

from apexe.catalog.builder import build_argv
from apexe.catalog.modules import Module
from apexe.catalog.parser import parse_argv
from apexe.core.errors import InvalidCall

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 100))
TEXTS = ["a", "b c", "", "-", "--", "-v", "--all", "--all=1", "-1", "=", "a=-v", "+v", "é"]
VALUES = {"string": TEXTS, "integer": [0, 7, -1, -7], "boolean": [True, False]}


def random_module(chance):
    properties = {}
    for name in ("all", "v", "1", "name", "long"):
        each = {"type": chance.choice([*VALUES]), "x-apexe-flag": "--"[: len(name)] + name}
        for marker in ("value-optional", "value-attached", "value-confirmed"):
            each[f"x-apexe-{marker}"] = chance.random() < 0.2
        properties[name] = each
    for index, place in enumerate(("before-flags", None, "after-separator")):
        properties[f"operand{index}"] = {
            "type": chance.choice(["string", "integer"]),
            "x-apexe-positional": index,
            "x-apexe-operand-position": place,
        }
    schema = {"properties": properties, "x-apexe-end-of-options": chance.random() < 0.7}
    return Module("m", "program", input_schema=schema)


def test_no_value_becomes_an_option():
    chance, built = random.Random(0), 0
    for _ in range(ROUNDS * 20):
        module = random_module(chance)
        properties = module.input_schema["properties"]
        if not module.command.syntax.end_of_options:
            del properties["operand2"]
        args = {
            name: chance.choice(VALUES[each["type"]])
            for name, each in properties.items()
            if chance.random() < 0.4
        }
        try:
            argv = build_argv(module, args)
        except InvalidCall:
            continue
        built += 1
        parsed = parse_argv(module.command, argv[1:])
        sent = {name: value for name, value in args.items() if value is not False}
        operands = [
            str(sent.pop(name)) for name in properties if name in sent and "operand" in name
        ]
        flags = {name: "" if value is True else str(value) for name, value in sent.items()}
        assert {name: "".join(each) for name, each in parsed.flags().items()} == flags, argv
        # A negative number that is no flag of the program is passed on, as `seq -7 7` needs.
        assert parsed.operands == operands or set(parsed.strays) == {"-7"}, argv
    assert built > ROUNDS
