"""A policy that loads means what it says. One that does not says where, and what to write."""

import pytest

from apexe import Engine, LoadError

APX = [
    ('default deny\nalow read "a"', "2:1", "did you mean `allow`?"),
    ('deny net\nalow run "ls"', "2:1", "did you mean `allow`?"),
    ('Deny read "a"', "1:1", "did you mean `deny`?"),
    ('deny raed "a"', "1:6", "did you mean `read`?"),
    ('deny read "a" becuase "b"', "1:15", "did you mean `because`?"),
    ('deny read "a" "b"', "1:15", "comma"),
    ('deny read "a', "1:11", "does not end"),
    ("deny read *.env", "1:11", "quotes"),
    ("deny read “a”", "1:11", "straight quotes"),
    ("let secrets = []\ndeny read secret", "2:11", "did you mean `secrets`?"),
    ("deny run when knwon", "1:15", "did you mean `known`?"),
    ('deny run when caller.role == "a"', "1:15", "did you mean `caller.roles`?"),
    ('deny run when caller.roles == "a"', "1:28", "in caller.roles"),
    ('deny run when tool = "a"', "1:20", "`==`"),
    ("deny run when known && readonly", "1:21", "`and`"),
    ("deny run when known andy", "1:21", "`and`"),
    ('deny run when tool matches "(?=a)"', "1:28", "regular expression"),
    ('deny read when method == "GET"', "1:16", "attribute of net"),
    ('deny net when method == "get"', "1:25", "capitals"),
    ('deny run "git push --froce"', "1:10", "did you mean `--force`?"),
    ('deny run "git push:*"', "1:10", "leave it out"),
    ('deny read ".env, .env.*"', "1:11", "looks like a list"),
    ('deny run "git psuh"', "1:10", "did you mean `push`?"),
    ('deny run "rm" when flags.recursiv', "1:20", "did you mean `recursive`?"),
    ('deny run "curl | sh"', "1:10", "one command"),
    ('deny net "https://example.com"', "1:10", "not a host"),
    ('deny read "$HOME/a"', "1:11", "$workspace"),
    ('deny read "*.{pem,key}"', "1:11", "each pattern"),
    ('deny use "subagents"', "1:10", "did you mean `subagent`?"),
    ('deny tool "mcp__a__b"', "1:11", '"mcp:a/b"'),
    ("deny read 3", "1:11", "a string"),
    ("let a = 1\nlet a = 2", "2:5", "already defined"),
    ("let a = []\nlet a += [1]", "2:5", "`open`"),
    ("let a = [b]\nlet b = [a]", "2:10", "defined by itself"),
    ("let a = {b: 1, b: 2}", "1:16", "twice"),
    ("let a = 5mins", "1:9", "units"),
    ("let a = " + "[" * 99 + "]" * 99, "1:73", "nested"),
    ("default ask\ndefault deny", "2:1", "already given"),
    ("chain { audit", "1:14", "ends too early"),
    ("chain { acl retyr }", "1:13", "did you mean `retry`?"),
    ("chain { acl retry(atempts: 2) }", "1:19", "did you mean `attempts`?"),
    ("chain { acl retry(attempts: true) }", "1:19", "whole number"),
    ("chain { audit }\ndeny write", "1:1", "no `acl`"),
    ("chain { approval acl }", "1:9", "move `approval` below `acl`"),
    ("chain { acl retry approval }", "1:13", "asked twice"),
    ("chain { acl audit }", "1:9", "not be recorded"),
    ("chain { acl path_guard when false }", "1:13", "always on"),
    ('middleware x = "./no.py:X"\nchain { acl x }', "1:16", "cannot load"),
    ('middleware acl = "./no.py:X"', "1:18", "already installed"),
    ('map "a" { read path }', "1:16", "args.NAME"),
    ('include "secrets.apx"', "1:9", '"apexe:secrets.apx"'),
    ('include "policy.apx"', "1:9", "includes itself"),
    ('deny run "git push\xa0--force"', "1:10", "U+00A0"),
    ('deny run "git push \u2013force"', "1:10", "long dash"),
    ('allow read except "\u200b.env"', "1:19", "U+200B"),
    ('deny tool "mcp:a/* "', "1:11", "space"),
    ('deny read "secrets\\keys"', "1:11", "folders end with /"),
    ('allow read "\\ud800"', "1:12", "half a character"),
    ('test "a" { allow shel "ls" }', "1:18", "did you mean `shell`?"),
]
YAML = [
    ("rules:\n  - deny: run\n    match: sudo, su", "3:12", "looks like a list"),
    ("let: {keys: [a]}\nrules:\n  - deny: read\n    match: keys", "4:12", "`$keys`"),
    ("rule: []", "1:1", "did you mean `rules`?"),
    ("default: ask\ndefault: deny", "2:1", "twice"),
    ("default: dney", "1:10", "did you mean `deny`?"),
    ("rules:\n  - deny: read\n    macth: a", "3:5", "did you mean `match`?"),
    ("rules:\n  - deny: read\n    match:", "3:11", "no value"),
    ("rules:\n  - deny: read\n    match: *.env", "3:", "quotes"),
    ("rules:\n  - {deny: read, allow: write}", "2:18", "exactly one"),
    ("rules:\n  - deny: run\n    when: 'known and redonly'", "3:22", "did you mean `readonly`?"),
    ("rules:\n  - deny: read\n    match: $nothing", "3:12", "unknown name"),
    ("chain:\n  - acl\n  - retry:\n    attempts: 3", "4:5", "options beneath it"),
    ("let:\n  branches: [\u201cmain\u201d]", "2:14", "straight quotes"),
    ("rules:\n  - deny: read\n    match:\n      .env\n      a.pem", "4:7", "one text"),
    ("rules:\n  - deny: run\n    match:\n      - su\n        - sudo", "4:9", "one text"),
    ("rules:\n  - deny: run\n    match: |\n      su\n      sudo", "3:12", "one text"),
    ("rules:\n  - deny: read\n    match:\n      -.env", "4:7", "space after"),
    ("default: ask\n---\ndefault: deny", "2:1", "one YAML document"),
    ("# \u00e9\ndefault: \x1b", "2:10", "control character"),
    ("- a", "1:1", "key: value"),
]


@pytest.mark.parametrize(
    ("name", "text", "position", "words"),
    [("policy.apx", *case) for case in APX] + [("policy.yaml", *case) for case in YAML],
)
def test_mistakes(load, name, text, position, words):
    with pytest.raises(LoadError) as caught:
        load(text, name)
    assert f"{name}:{position}" in str(caught.value)
    assert words in str(caught.value)


def test_the_caret_stands_under_the_mistake(load):
    with pytest.raises(LoadError) as caught:
        load('allow read "a"\n\tdeny raed "b"')
    assert str(caught.value).split("\n")[1:3] == ['     deny raed "b"', "          ^"]


@pytest.mark.parametrize("name", ["p.apx", "p.yaml", "P.YML"])
def test_files_as_people_save_them(load, name):
    text = 'default allow\n\ndeny read "a" because "no"\n'
    if name != "p.apx":
        text = "default: allow\n\nrules:\n  - {deny: read, match: a}\n"
    clean = load(text, name).policy.digest
    engine = load(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(), name)
    assert engine.policy.digest == clean
    assert engine.check("Read", {"file_path": "a"}).verdict == "deny"
    with pytest.raises(LoadError, match="not UTF-8"):
        load(text.encode("utf-16"), name)


def test_yaml_as_people_write_it(load):
    text = """---
rules:
  - &closed {deny: read, match: a, because: no}
  - &other {deny: write, match: b}
  - <<: [*closed, *other]
    match: >-
      on
---
"""
    last = load(text, "p.yaml").policy.rules[-1]
    assert (last.kinds, last.patterns[0].text, last.because) == (("read",), "on", "no")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("config.yaml", "additional_denied_paths: [$HOME/keys]", "not expanded"),
        ("config.yaml", "additional_denied_paths: [\u201c/srv\u201d]", "straight quotes"),
        ("config.yaml", "deny_paths: [/srv]", "`additional_denied_paths`"),
        ("acl.yaml", "rules: [{callers: ['* '], targets: ['*'], effect: deny}]", "space"),
        ("overlays/a.yaml", "Entry: {}", "`entry`"),
        (
            "bindings/a.binding.yaml",
            "annotations: {Requires-Approval: true}",
            "`requires_approval`",
        ),
        ("bindings/a.binding.yaml", "input_schema: {x-apexe-end-of-options: no}", "true or false"),
    ],
)
def test_slips_in_other_files_that_would_leave_something_open(load, home, name, text, words):
    if "binding" in name:
        text = f"bindings: [{{module_id: a, target: 'exec://ls', {text}}}]"
    (home / ".apexe" / name).parent.mkdir(parents=True)
    (home / ".apexe" / name).write_text(text)
    with pytest.raises(LoadError) as caught:
        load('chain { acl(file: ".apexe/acl.yaml") }')
    assert words in str(caught.value)


def test_a_missing_policy_is_not_replaced():
    with pytest.raises(LoadError, match="no policy file"):
        Engine.load("./strict.apx")
