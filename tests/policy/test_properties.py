"""Seeded random policies, judged on one set of calls."""

import contextlib
import fnmatch
import json
import random

import pytest

from apexe import LoadError
from apexe.core.decision import STRICTNESS
from apexe.core.globs import GlobIndex

PATHS = ["*.md", "src/**", ".env", "$workspace/**", "~/notes", "/**", "src/*.py", "**/a?"]
PATTERNS = {
    **dict.fromkeys(("read", "write", "delete"), PATHS),
    "run": ["git", "git push", "git push -f", "cat", "rm -r", "g*", "make test"],
    "net": ["a.com", "*.a.com", "*"],
    "tool": ["Bash", "mcp:*", "cli.cat"],
}
CONDITIONS = ["known", "not readonly", 'caller.id == "local"', 'target == "main"', "flags.force"]
COMMANDS = ["cat README.md", "cat .env $X", "rm -r src", "git push -f", "git $X", "make test", "$X"]
COMMANDS += ["curl https://x.a.com -o ab", "grep -r a .", "cp ~/notes/todo.txt src", "./git log"]
CALLS = [("Bash", {"command": each}) for each in COMMANDS]
CALLS += [("mcp:a/b", {}), ("cli.cat", {"file": ["src/app.py"]})]


def random_rule(chance, verdict=None):
    kind = chance.choice([*PATTERNS])
    rule = {verdict or chance.choice([*STRICTNESS]): kind}
    for key, odds in (("match", 0.7), ("except", 0.3)):
        if chance.random() < odds:
            rule[key] = chance.sample(PATTERNS[kind], chance.randint(1, 2))
    if chance.random() < 0.3:
        rule["when"] = chance.choice(CONDITIONS[: 3 if kind == "run" else 5])
    return rule


def as_apx(default, rules):
    def line(rule):
        lists = {key: ", ".join(map(json.dumps, rule.get(key, []))) for key in ("match", "except")}
        clauses = [
            f"{key} {lists.get(key) or rule[key]}" for key in ("except", "when") if key in rule
        ]
        return " ".join([*next(iter(rule.items())), lists["match"], *clauses])

    return "\n".join([f"default {default}", *map(line, rules)])


@pytest.mark.parametrize("seed", range(40))
def test_order_syntax_and_added_denies(load, seed):
    def judge(*policy):
        engine = load(*policy, modules=modules)
        return [STRICTNESS[engine.check(*call).verdict] for call in CALLS]

    modules = load("").modules.values()
    chance = random.Random(seed)
    default = chance.choice([*STRICTNESS])
    rules = [random_rule(chance) for _ in range(chance.randint(1, 14))]
    verdicts = judge(as_apx(default, rules))
    assert judge(as_apx(default, chance.sample(rules, len(rules)))) == verdicts
    assert judge(json.dumps({"default": default, "rules": rules}), "policy.yaml") == verdicts
    tightened = judge(as_apx(default, [*rules, random_rule(chance, "deny")]))
    assert all(after >= before for before, after in zip(verdicts, tightened, strict=True))


@pytest.mark.parametrize("name", ["policy.apx", "policy.yaml"])
def test_a_damaged_policy_loads_or_says_why(load, name):
    chance = random.Random(1)
    rules = [random_rule(chance) for _ in range(5)]
    whole = (
        as_apx("ask", rules)
        + '\nlet a = {b: [1, 2s]} chain { acl retry(attempts: 2) } test "t" { ask shell "a" }'
    )
    if name.endswith("yaml"):
        whole = json.dumps(
            {
                "rules": rules,
                "chain": ["acl", {"retry": {"attempts": 2}}],
                "tests": {"t": [{"expect": "ask", "shell": "a"}]},
            },
            indent=1,
        )
    loaded = 0
    for _ in range(300):
        at = chance.randrange(len(whole))
        noise = chance.choice([*"\"'[]{}(),:=#$*\\\n\0- ", "", "null", "1", " not ", "é"])
        with contextlib.suppress(LoadError):
            engine = load(whole[:at] + noise + whole[at + chance.randint(0, 9) :], name, modules=[])
            assert not engine.check(*CALLS[0]).error
            loaded += 1
    assert 0 < loaded < 300


def test_the_index_finds_what_fnmatch_does():
    chance, index = random.Random(0), GlobIndex()
    for _ in range(300):
        glob = "".join(chance.choices("ab*?[]!", k=chance.randint(0, 6)))
        index.setdefault(glob, glob)
    for _ in range(300):
        text = "".join(chance.choices("ab[]!", k=chance.randint(0, 5)))
        expected = [glob for glob in index.values if fnmatch.fnmatchcase(text, glob)]
        assert sorted(index.find(text)) == sorted(expected), text
