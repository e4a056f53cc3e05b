"""The judge against slow, plain readings of the manual. `FUZZ_ROUNDS=5000` does so at length."""

import json
import operator
import os
import random
from fnmatch import fnmatchcase

from apexe import LoadError
from apexe.core.decision import STRICTNESS

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 100))
NAMES = ["a", "b", "ab", "a.b", ".a", "project"]
GLOBS = [*NAMES, "*", "**", "a*", "*b", "?", "[ab]", "[!a]*", "*.*"]


def covers(globs, names):
    if not globs:
        return True
    if globs[0] == "**":
        return any(covers(globs[1:], names[n:]) for n in range(len(names) + 1))
    return bool(names) and fnmatchcase(names[0], globs[0]) and covers(globs[1:], names[1:])


def path_matches(pattern, path, tightens):
    """`path` is a list of names, from the home folder."""
    first, *rest = globs = pattern.split("/")
    if first in ("~", "$workspace"):
        return covers(["project"] * (first != "~") + rest, path)
    if path[0] == "project":
        return covers(["**"] * (tightens or not rest) + globs, path[1:])
    return tightens and covers(["**", *globs], path)


def run_matches(pattern, words, tightens):
    """A pattern for `rm` is flags by their letter, and operands."""
    flags, operands = pattern
    given = {each.lstrip("-")[0].lower() for each in words if each.startswith("--")}
    given |= {letter.lower() for each in words if each[0] == "-" != each[1] for letter in each[1:]}
    rest = [each for each in words if each[0] != "-"]
    remaining = iter(rest)
    fits = (
        all(any(fnmatchcase(word, glob) for word in remaining) for glob in operands)
        if tightens
        else len(rest) >= len(operands) and all(map(fnmatchcase, rest, operands))
    )
    return fits and set(flags) <= given


def random_policy(chance, kind, pattern, spell, matches):
    """Its text, and what it should say of a subject."""
    default = chance.choice([*STRICTNESS])
    rules = [
        (chance.choice([*STRICTNESS]), pattern(), [pattern() for _ in range(chance.randint(0, 1))])
        for _ in range(chance.randint(1, 5))
    ]
    lines = [
        f'{verdict} {kind} "{spell(first)}"' + "".join(f' except "{spell(e)}"' for e in exceptions)
        for verdict, first, exceptions in rules
    ]

    def expected(subject):
        verdicts = [
            verdict
            for verdict, first, exceptions in rules
            if matches(first, subject, verdict != "allow")
            and not any(matches(each, subject, verdict == "allow") for each in exceptions)
        ]
        return max(verdicts, key=STRICTNESS.get, default=default)

    return "\n".join([f"default {default}", *lines]), expected


def test_paths(load, home):
    chance = random.Random(0)

    def pattern():
        start = chance.choice([[], [], ["~"], ["$workspace"]])
        return "/".join(start + chance.choices(GLOBS, k=chance.randint(1, 3)))

    for _ in range(ROUNDS // 5):
        text, expected = random_policy(chance, "read", pattern, str, path_matches)
        engine = load(text, modules=[])
        for _ in range(20):
            path = [chance.choice(["project", "b"]), *chance.choices(NAMES, k=chance.randint(1, 4))]
            found = engine.check("Read", {"file_path": str(home.joinpath(*path))})
            assert found.verdict == expected(path), (text, path)


def test_programs(load):
    chance = random.Random(0)
    words = ["-r", "-R", "-f", "-rf", "-fv", "--force", "--recur", "--verbose", "a", "b", "ab"]

    def pattern():
        operands = chance.choices(["a", "b", "a*", "?"], k=chance.randint(0, 2))
        return chance.sample("rfv", chance.randint(0, 2)), operands

    def spell(pattern):
        return " ".join(["rm", *(f"-{each}" for each in pattern[0]), *pattern[1]])

    for _ in range(ROUNDS // 5):
        text, expected = random_policy(chance, "run", pattern, spell, run_matches)
        engine = load(f"{text}\nallow write", modules=[])
        for _ in range(20):
            given = chance.choices(words, k=chance.randint(0, 4))
            found = engine.check("Bash", {"command": " ".join(["rm", *given])})
            assert found.verdict == expected(given), (text, given)


VALUES = [None, True, False, 0, 1, 2.5, "", "a", "ab", ["a", 1], []]
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def compared(symbol, one, other):
    """Raises TypeError where the manual says that it is an error."""
    if symbol in ("==", "!="):
        return (json.dumps(one) == json.dumps(other)) == (symbol == "==")
    if symbol == "in":
        if isinstance(other, list):
            return json.dumps(one) in map(json.dumps, other)
        return None not in (one, other) and one in other
    if not {type(one), type(other)} <= {int, float} and {type(one), type(other)} != {str}:
        raise TypeError
    return ORDERS[symbol](one, other)


def random_condition(chance, depth):
    """Its text, and its outcome for some arguments."""
    word = chance.choice(["and", "or", "not", ""]) if depth else ""
    if word == "not":
        text, holds = random_condition(chance, depth - 1)
        return f"not ({text})", lambda args: not holds(args)
    if word:
        (left, one), (right, other) = (random_condition(chance, depth - 1) for _ in "ab")
        join = all if word == "and" else any
        return f"({left}) {word} ({right})", lambda args: join(f(args) for f in (one, other))
    symbol, value = chance.choice(["==", "!=", "in", *ORDERS]), chance.choice(VALUES)
    if chance.random() < 0.5:
        return f"args.x {symbol} args.y", lambda args: compared(symbol, args["x"], args["y"])
    return f"args.x {symbol} {json.dumps(value)}", lambda args: compared(symbol, args["x"], value)


def test_conditions(load):
    chance = random.Random(0)
    for _ in range(ROUNDS // 5):
        text, holds = random_condition(chance, 2)
        try:
            engine = load(f"default ask allow tool when {text}", modules=[])
        except LoadError as error:
            assert "cannot compare" in error.message
            continue
        for _ in range(20):
            args = {"x": chance.choice(VALUES), "y": chance.choice(VALUES)}
            try:
                expected = "allow" if holds(args) else "ask"
            except TypeError:
                expected = "deny"
            assert engine.check("mcp:a/b", args).verdict == expected, (text, args)
