import json
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import jsonschema_rs
import pytest
import yaml

from apexe import Engine, LoadError
from apexe.core.errors import Source
from apexe.engine.policy_tests import run_tests
from apexe.policy.apx import read_apx
from apexe.policy.loader import shipped_folder, shipped_names
from apexe.workbench import convert
from apexe.workbench.editor_schema import json_schema
from apexe.workbench.formatter import formatted
from apexe.workbench.lint import lint

ROOT = Path(__file__).parents[2]
FIXTURE = """
default allow
deny read ".env"
deny run "git push" when target == "live"
ask run when env.MODE == "on"
deny net
map "t" { read args.a read args.b use "search" }
test "t" given {files: ["deep/.env"], branch: "live", env: {MODE: "on"}} {
  deny shell "grep -r x deep"
  deny shell "git push"
  ask shell "ls"
  allow call "t" {a: "x", b: "y"} as {id: "ci"}
}
"""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('deny run "git" allow run "git log"', "covers all of it"),
        ('deny write ask write "a" ', "covers all of it"),
        ('deny read "*.pem" allow read "keys/*.pem"', "covers all of it"),
        ('deny net "*.a.com" allow net "x.a.com"', "covers all of it"),
        ("deny net when 1 == 2", "never true"),
        ('allow tool "a" except "a"', "its own exception"),
        ('deny run "sud\u043e"', "CYRILLIC"),
        ('allow run "git push \u2013\u2013force"', "EN DASH"),
        ('chain { acl } allow run "pytest"', "no `sandbox`"),
        (
            'deny read "x*" allow read "*" allow run "pytest" deny read "café" deny run "git" when known allow run "git log"',
            None,
        ),
    ],
)
def test_lint(load, text, words):
    messages = [problem.message for problem in lint(load(text))]
    assert [words in each for each in messages] == [True] * bool(words)


def test_lint_formats(apexe, home):
    (home / "p.apx").write_text("deny net\nallow net")
    assert json.loads(apexe("policy", "lint", "p.apx", "--format", "json").stdout)[0]["line"] == 2
    done = apexe("policy", "lint", "p.apx", "--format", "sarif")
    assert (done.returncode, json.loads(done.stdout)["runs"][0]["results"][0]["ruleId"]) == (
        1,
        "no-effect",
    )


def test_fixtures_junit_and_unreached_rules(apexe, home):
    (home / "p.apx").write_text(FIXTURE)
    done = apexe("policy", "test", "p.apx", "--junit", "out.xml")
    assert done.stdout == f"No test is decided by: p.apx:6\n{home}/p.apx: 4 passed, 0 failed\n"
    assert len(ElementTree.parse(home / "out.xml").findall(".//testcase")) == 4


@pytest.mark.parametrize("name", [*shipped_names(), "fixture"])
def test_converting_and_formatting_keep_the_meaning(load, project, name):
    text = FIXTURE if name == "fixture" else (Path(shipped_folder()) / name).read_text()
    as_yaml = convert.converted(Source("a", text), "yaml")
    assert jsonschema_rs.is_valid(json_schema(), yaml.safe_load(as_yaml))
    back = convert.converted(Source("a.yaml", as_yaml), "apx")
    assert sorted(re.findall("# .*", back)) == sorted(re.findall("# .*", text))
    assert yaml.safe_load(convert.as_yaml(read_apx(Source("a", back)))) == yaml.safe_load(as_yaml)
    assert all(each.passed for each in run_tests(load(as_yaml, "p.yaml")))
    chance = random.Random(name)
    messy = re.sub(
        r"""("(?:[^"\\\n]|\\.)*"|#.*)| +""",
        lambda found: found[1] or " " * chance.randint(1, 3),
        text,
    )
    assert formatted(Source("a", messy)) == text.lstrip("\n")
    assert name == "fixture" or not list(lint(Engine.load(name))) or name == "development.apx"


def test_a_comment_stays_with_what_it_is_about():
    text = (
        '# Ours.\n\n# first\ndeny read "#a"\nchain {\n  acl  # inner\n}\n# second\nask net\n# end\n'
    )
    as_yaml = convert.converted(Source("a", text), "yaml")
    assert as_yaml == (
        "# Ours.\n\nrules:\n# first\n- {deny: read, match: '#a'}\n# second\n- {ask: net}\n"
        "# inner\nchain: [acl]\n# end\n"
    )
    assert convert.converted(Source("a.yaml", as_yaml), "apx") == (
        '# Ours.\n\nchain {\n  # inner\n  acl\n}\n# first\ndeny read "#a"\n# second\nask net\n# end\n'
    )


@pytest.mark.parametrize("text", ['let a = ["30s"]', 'let a = 1 let b = "$a"', 'let a = "nULL"'])
def test_a_value_that_yaml_would_misread_is_not_converted(text):
    with pytest.raises(LoadError, match="another value"):
        convert.converted(Source("a", text), "yaml")


def test_fmt_rewrites_in_place(apexe, home):
    (home / "p.apx").write_bytes(
        b'\r\ndeny read"a" ,"b"#why\r\n\r\n\r\nchain{acl retry ( attempts:2 )}'
    )
    assert [
        apexe("policy", "fmt", "p.apx", *flags).returncode
        for flags in (["--check"], [], ["--check"])
    ] == [1, 0, 0]
    assert (
        home / "p.apx"
    ).read_text() == 'deny read "a", "b"  #why\n\nchain { acl retry(attempts: 2) }\n'


def test_the_editors_grammar_has_every_keyword():
    patterns = [
        each["match"]
        for each in json.loads((ROOT / "examples/editors/apx.tmLanguage.json").read_text())[
            "patterns"
        ]
    ]
    for keyword in set(re.findall(r'"([a-z]+)"', (ROOT / "apexe/policy/grammar.lark").read_text())):
        assert any(re.fullmatch(each, keyword) for each in patterns), keyword


def test_diff(apexe, project, home):
    (home / "old.apx").write_text('default allow\ndeny run "git push"')
    (home / "new.apx").write_text('default allow\nask read "*.md"')
    (home / "calls").write_text(
        '{"command": "cat README.md"}\r\n\n{"command": "git push"}\n{"command": "ls"}'
    )
    for flags, shown in ((["--calls", home / "calls"], "cat README.md"), ([], "read x.md")):
        done = apexe("policy", "diff", home / "old.apx", home / "new.apx", *flags)
        assert done.returncode == 1
        assert re.match(
            rf"loosened: deny -> allow, was old.apx:2 \(1\)\n.*git push\ntightened: allow -> ask, now new.apx:2 \(1\)\n  {shown}\n",
            done.stdout,
        )
    assert apexe("policy", "diff", "strict", "strict").returncode == 0


def test_a_trail_replays_to_the_verdicts_that_its_calls_get(load, apexe, home):
    watching = load('chain { audit(detail: "effects") acl(mode: "observe") }', "watch.apx")
    commands = [
        "git push -f origin main",
        "git push origin a",
        "rm -r src",
        "cat .env",
        "curl -s localhost",
        "./gradlew",
        "python -c 1",
        "pytest -q",
    ]
    for each in commands:
        watching.admit("Bash", {"command": each})
    (home / "calls").write_text("\n".join(json.dumps({"command": each}) for each in commands))
    headings = [
        re.findall(
            r"^\S.*",
            apexe("policy", "diff", "permissive", "developer", "--calls", file).stdout,
            re.M,
        )
        for file in (home / "calls", home / ".apexe/audit.jsonl")
    ]
    assert headings[0] == headings[1]


def test_claude_codes_permissions_are_carried_over(apexe, load, home):
    permissions = {
        "allow": [
            "Bash(npm run test:*)",
            "Edit(/src/**)",
            "mcp__github",
            "WebFetch(domain:a.org)",
            "Bash(a | b)",
        ],
        "deny": ["Read(./.env)", "WebSearch", "Skill(x)"],
    }
    (home / "settings.json").write_text(json.dumps({"permissions": permissions}))
    draft = apexe("policy", "suggest", home / "settings.json").stdout
    assert re.findall(r"Not carried over: \w+ (\w+)", draft) == ["Bash", "Skill"]
    engine = load(draft)
    assert [
        engine.check("Bash", {"command": each}).verdict
        for each in ("npm run test", "echo > src/a", "head .env", "echo > a")
    ] == ["allow", "allow", "deny", "ask"]
    assert (engine.check("mcp__github__x").verdict, engine.check("WebSearch").verdict) == (
        "allow",
        "deny",
    )
