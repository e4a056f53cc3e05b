import pytest

from apexe import Caller, LoadError


def verdicts(engine, tool, key, *values, **fields):
    return " ".join(engine.check(tool, {key: value}, **fields).verdict for value in values)


def reads(engine, *paths):
    return verdicts(engine, "Read", "file_path", *map(str, paths))


def runs(engine, *commands, **fields):
    return verdicts(engine, "Bash", "command", *commands, **fields)


def test_what_loosens_stays_in_the_workspace_and_what_tightens_does_not(load):
    assert (
        reads(load('allow read "*.md", "src/*.py"'), "a/b.md", "../a.md", "src/a.py", "x/src/a.py")
        == "allow deny allow deny"
    )
    assert (
        reads(load('default allow deny read "src/*.py"'), "x/src/a.py", "../src/a.py", "a.py")
        == "deny deny allow"
    )


def test_the_workspaces_own_parents_are_not_matched(load):
    assert (
        reads(load('default allow deny read "home", "project"'), "README.md", "../notes", "a/home")
        == "allow allow deny"
    )


def test_links_are_resolved_in_paths_and_in_patterns(load, project):
    (project / "out").symlink_to(project.parent / "notes")
    (project / "alias").symlink_to(".env")
    assert (
        reads(load('allow read "out/**", "$workspace/**"'), "out/todo.txt", "no/../out/todo.txt")
        == "deny deny"
    )
    assert (
        reads(load('default allow deny read "out/**", ".env"'), "../notes/todo.txt", "alias")
        == "deny deny"
    )


def test_a_write_rule_covers_delete(load):
    assert (
        runs(load('default allow deny write "a" ask delete "b"'), "rm a", "rm b", "touch b")
        == "deny ask allow"
    )


def test_what_may_match_asks_and_never_loosens_the_default(load):
    assert runs(load('default allow deny run "rm /"'), "$X", "echo $X") == "ask allow"
    assert runs(load('deny run "rm /"'), "$X") == "deny"
    assert (
        runs(load('allow run "make test"'), "make test", "make $X", "make all test")
        == "allow deny deny"
    )


def test_an_allow_must_spell_out_what_changes_a_program(load):
    commands = ("make", "./make", "LD_PRELOAD=a make", "make --eval=a", "/usr/bin/make")
    assert runs(load('allow run "make"'), *commands) == "allow deny deny deny allow"
    spelled = load('allow run "./make", "LD_PRELOAD=* make", "make --eval=*"')
    assert runs(spelled, *commands[1:4], "cd src; ./make") == "allow allow allow deny"


def test_an_uncatalogued_pattern_is_a_prefix_of_words(load):
    assert (
        runs(load('allow run "bazel test //*"'), "bazel test //a -v", "bazel run //a", "bazel")
        == "allow deny deny"
    )


def test_hosts(load):
    engine = load('allow net "Example.com", "*.b.org" deny net when port == 80')
    urls = (
        "https://EXAMPLE.com./",
        "https://a.example.com",
        "https://x.y.b.org",
        "https://b.org",
        "http://example.com",
    )
    assert verdicts(engine, "WebFetch", "url", *urls) == "allow deny allow deny deny"


def test_allow_tool_lets_a_module_run_and_excuses_no_path(load):
    engine = load(
        'allow tool "cli.*", "mcp:a/*" allow read "README.md"  map "mcp:a/r" { read args.p }'
    )
    assert verdicts(engine, "cli.cat", "file", ["README.md"], [".env"]) == "allow deny"
    assert (
        verdicts(engine, "mcp__a__r", "p", "README.md", ["README.md", ".env"], None, 3)
        == "allow deny deny deny"
    )
    assert runs(engine, "cat README.md") == "deny"


@pytest.mark.parametrize(
    ("condition", "args", "verdict"),
    [
        ("args.n > 3", {"n": 4}, "allow"),
        ("args.n > 3", {"n": 3}, "ask"),
        ("args.n > 3", {"n": "4"}, "deny"),
        ("args.n > 3", {}, "deny"),
        ("args.n != null and args.n > 3", {}, "ask"),
        ("args.n == 1", {"n": True}, "ask"),
        ("args.n <= 64KiB", {"n": 65536}, "allow"),
        ('args.a.b in ["x", "y"]', {"a": {"b": "y"}}, "allow"),
        ('args.a not in ["x"] or false', {"a": "x"}, "ask"),
        (r'args.a matches "\d+"', {"a": "12"}, "allow"),
        (r'args.a matches "\d+"', {"a": "12\n"}, "ask"),
        ('not (args.a matches ".*drop.*")', {"a": "a\ndrop"}, "ask"),
        ('args.a matches "(a+)+b"', {"a": "a" * 10000}, "ask"),
        ('"dev" in caller.roles and caller.id == "ci" and surface == "library"', {}, "allow"),
    ],
)
def test_conditions(load, condition, args, verdict):
    engine = load(f'default ask allow tool "t" when {condition}')
    assert engine.check("t", args, caller=Caller("ci", ("dev",))).verdict == verdict


def test_the_attributes_of_a_run(load):
    engine = load(
        'default allow deny run when flags.lines > 9 or env.CI == "1" deny write when destructive'
    )
    commands = ("head -n 10 a", "head -n 2 a", 'head -n "$N" a', "head -n 1 -n 10 a")
    assert (
        runs(load('default allow deny run "head" when flags.lines > 9'), *commands)
        == "deny allow ask ask"
    )
    engine = load('default allow deny run when env.MODE == "live" deny write when destructive')
    assert runs(engine, "MODE=live ls", "ls", "rm a", "touch a") == "deny allow deny allow"


ORG = """
open let hosts = ["a.com"]
let closed = ["x"]
default ask
chain { required audit(detail: "effects") acl }
deny net except hosts
ask write
"""


def test_an_include_loosens_only_through_its_open_lists(load, home):
    (home / "org.apx").write_text(ORG)
    engine = load('include "org.apx" default allow let hosts += ["b.com"] allow net, write')
    assert verdicts(engine, "WebFetch", "url", "https://b.com", "https://c.com") == "allow deny"
    assert runs(engine, "echo > a", "frobnicate") == "ask ask"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('let closed += ["y"]', "cannot be extended"),
        ("let hosts = []", "already defined"),
        ("chain { acl }", "drops `audit`"),
        ("chain { audit acl }", "changes `audit`"),
        ('chain { audit(detail: "effects") when false acl }', "changes `audit`"),
    ],
)
def test_what_an_include_holds_firm(load, home, text, words):
    (home / "org.apx").write_text(ORG)
    with pytest.raises(LoadError, match=words):
        load(f'include "org.apx" {text}')


def test_an_included_file_cannot_see_the_includers_names(load, home):
    (home / "org.apx").write_text("deny net except later")
    with pytest.raises(LoadError, match="unknown name `later`"):
        load('include "org.apx" let later = ["*"]')


def test_the_managed_policy_binds_every_other(load, home, monkeypatch):
    monkeypatch.setattr("apexe.policy.loader.MANAGED", str(home / "managed.apx"))
    (home / "managed.apx").write_text('default allow deny run "curl"')
    assert runs(load("default allow allow run"), "curl -V", "ls") == "deny allow"
    with pytest.raises(LoadError, match="managed policy must be enforced"):
        load('chain { acl(mode: "observe") }')
