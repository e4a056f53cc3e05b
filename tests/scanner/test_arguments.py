"""The arguments and the risk of scanned modules."""

import asyncio

import pytest
import yaml

from apexe import Engine
from apexe.core.errors import InvalidCall
from apexe.scanner.manual import parse_manual

ARGPARSE = """usage: NAME [-h] --env {a,b} [--size W H] [--tags TAGS [TAGS ...]] manifest

options:
  -h, --help            show this help message and exit
  --env {a,b}
  --size W H
  --tags TAGS [TAGS ...]
"""
GIT = """case "$*" in
"log -h") exec printf 'usage: git log [<path>]\\n   or: git show <object>\\n\\n    --format=<how>   so\\n    --all   refs\\n';;
"stash -h") exec printf 'usage: git stash list\\n   or: git stash create\\n   or: git stash [-q]\\n';;
"stash create -h") exec echo You have no commit yet;;
"archive -h") exec printf 'usage: git archive\\n\\n    --output <file>   to\\n';;
"symbolic-ref -h") exec printf 'usage: git symbolic-ref\\n\\n    --delete   it\\n';;
esac"""


def call(tool, args):
    return asyncio.run(Engine.load("permissive").call(tool, args)).stdout.strip()


@pytest.fixture
def git(program):
    names = ("log", "stash", "archive", "symbolic-ref", "ls-remote")
    listed = "".join(f"  {name}\n" for name in names)
    program("git", f"usage: git <command>\n\nCommands:\n{listed}", GIT)


def test_argparse_flags_keep_their_values(program, scan, binding):
    program(help=ARGPARSE)
    scan("vault")
    assert binding("cli.vault")["input_schema"]["required"] == ["manifest", "env"]
    args = {"env": "a", "size": [1, 2], "tags": ["x", "y"], "manifest": "m"}
    assert call("cli.vault", args) == "--env a --size 1 2 --tags x y -- m"
    for wrong in ({"size": [1]}, {"tags": ["x", "--env"]}, {"tags": [-1]}):
        with pytest.raises(InvalidCall):
            call("cli.vault", args | wrong)


def test_what_does_more_than_read_is_not_auto_allowed(git, scan, binding):
    scan("git")
    for name, flag in (("archive", "output"), ("symbolic_ref", "delete")):
        annotations = binding(f"cli.git.{name}")["annotations"]
        assert flag in annotations["extra"]["x-apexe-escalating-params"]
        assert annotations["requires_approval"] and not annotations["cacheable"]
    assert binding("cli.git.ls_remote")["annotations"]["open_world"]


def test_reading_more_needs_no_approval(git, scan, binding, home):
    scan("git")
    annotations = binding("cli.git.log")["annotations"]
    assert annotations["readonly"] and not annotations["requires_approval"]
    allowed = yaml.safe_load((home / ".apexe/acl.yaml").read_text())["rules"][0]["targets"]
    assert {"cli.git.log", "cli.git.archive"} <= set(allowed)


def test_a_manual_may_say_that_a_flag_repeats(program, scan, home):
    program()
    (home / "man/man1").mkdir(parents=True)
    (home / "man/man1/vault.1").write_text(".TP\n--token=TOKEN\nIt may be given multiple times.")
    scan("vault")
    assert call("cli.vault", {"token": ["a", "b"], "file": ["f"]}) == "--token a --token b f"


def test_a_default_does_not_name_the_scratch_folder(program, scan, binding):
    program(before='exec echo "Usage: vault\n  --config FILE  [default: $HOME/.vault]"')
    scan("vault")
    assert binding("cli.vault")["input_schema"]["properties"]["config"]["default"] == "~/.vault"


def test_subcommand_words_and_siblings_are_no_operands(git, scan, binding):
    found = {each["command"][-1]: each for each in scan("git")["grammar"]}
    assert found["log"]["subcommands"] == []
    assert call("cli.git.log", {"format": "%h"}) == "log --format=%h"
    schema = binding("cli.git.stash")["input_schema"]
    assert "subcommand" in schema["properties"] and "required" not in schema


def test_output_that_is_not_help_is_discarded(git, scan, binding):
    scan("git", "--depth", "3")
    assert binding("cli.git.stash.create")["description"] == "Run git stash create."


def test_an_amount_may_be_negative_only_where_the_catalog_confirms_a_value(program, scan):
    text = "Usage: NAME [OPTION]... [FILE]\n\n  -n SIZE   how much\n  -j SIZE   another\n"
    program("head", text)
    scan("head")
    assert call("cli.head", {"n": "-5k"}).endswith("-5k")
    for wrong in ({"n": "-v"}, {"j": "-5k"}, {"j": -5}):
        with pytest.raises(InvalidCall, match="dash"):
            call("cli.head", wrong)


def test_the_output_folder_cannot_be_a_file(program, apexe, home):
    program()
    (home / "notes").write_text("")
    assert "is not a folder" in apexe("scan", "vault", "--output-dir", f"{home}/notes").stderr


def test_a_manual_may_list_a_pattern_before_the_spellings():
    source = ".SH OPTIONS\n.TP\n-<number>, -n <number>, --max-count=<number>\nLimit it."
    assert parse_manual(source, ["vault"]).flags[0].spellings == ["-n", "--max-count"]
