"""The readers of sub-languages, held to the programs themselves on generated arguments.

The programs only look, and only in a scratch folder.
"""

import os
import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from apexe import Engine, PathEffect
from apexe.catalog import shipped

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 100))
SEED = int(os.environ.get("FUZZ_SEED", 0))
FILES = ("a.py", "B.PY", ".hid", "x*", "s/a.py", "s/c d", "s/t/.hid", "s/t/s", "t/a.py", "t/[a]")
GLOBS = ["*.py", "a.py", "s", "t", "s/t", "./s", "s/", "s/*", "*/a.py", ".*", "*", "?.py", "[a]"]
GLOBS += [
    "[!a]*",
    "\\[a]",
    "x\\*",
    "*.PY",
    "./s/*",
    "t/a.py",
    "**/s",
    "/s",
    "[[:upper:]]*",
    "s*",
    "",
]
# Each prints the files that it reaches. Some of the pieces go in the hole, with a glob for each G.
WALKERS = {
    "find": (
        "find . {} -print",
        "-name G|-iname G|-path G|! -name G|-o|-type f|-type d|-prune|-prune -o|-maxdepth 1"
        "|-mindepth 2|\\( -name G -o -path G \\)|-depth|-empty|-false|-not -path G|-size 1",
    ),
    "tar": (
        "tar -cvf /dev/null {} .",
        "--exclude=G|--exclude G|--no-wildcards|--wildcards|--no-recursion|--recursion|s|t|./s|s/",
    ),
    "grep": ("grep -r . {}", "--include=G|--exclude=G|--exclude-dir=G|--exclude-from=a.py|s|.|./t"),
    "rg": (
        "rg --no-heading -H . {} .",
        "-g G|-g !G|--iglob G|--iglob !G|--hidden|--no-hidden|-u|--max-depth 2|s|--no-ignore",
    ),
    "diff": ("diff -rqN {} . ../empty", "-x G|--exclude=G"),
    "zip": ("rm -f ../a.zip; zip -r ../a.zip . {}", "-x G|-i G|-x G G"),
    "git": ("git grep . -- {}", "G|:!G|:^G|:/G|:/!G|':(exclude)'G|':(icase)'G|':(glob,exclude)'G"),
}
GLOBS += ["s/**", "**", "*/", "**/", "/*", "**/t/**", "s/**/s"]
_AROUND_A_NAME = r"^ *adding: | \(stored 0%\)$|:text$|^Files | and .*"


@pytest.fixture
def engine(home):
    for name in FILES:
        (home / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "tree" / name).write_text("text\n")
    (home / "empty").mkdir()
    os.chdir(home / "tree")
    return Engine.load("permissive")


def run(text, given=""):
    return subprocess.run(["bash", "-c", text], input=given, text=True, capture_output=True)


def rounds():
    return map(random.Random, range(SEED, SEED + ROUNDS))


def touched(engine, text):
    """The paths of its effects, from the current folder. None if something is not known."""
    assert not engine.check("Bash", {"command": text}).error, text
    effects = engine.effects_of("Bash", {"command": text})
    if not all(each.resolved for each in effects):
        return None
    paths = (each.paths() for each in effects if isinstance(each, PathEffect))
    return {os.path.relpath(path) for each in paths for path, _ in each}


@pytest.mark.parametrize("program", WALKERS)
def test_a_walk_covers_what_the_program_reaches(engine, program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    if program == "git":
        run("git init -q && git add -A")
    form, pieces = WALKERS[program]
    compared = 0
    for chance in rounds():
        chosen = " ".join(chance.choices(pieces.split("|"), k=chance.randint(1, 4)))
        text = form.format(
            "".join(shlex.quote(chance.choice(GLOBS)) if c == "G" else c for c in chosen)
        )
        if program == "rg":
            lines = (chance.choice(["", "", "!"]) + glob for glob in chance.choices(GLOBS, k=3))
            Path(".ignore").write_text("\n".join(lines))
        judged = touched(engine, f"{text}0 | xargs -0 cat" if program == "find" else text)
        if judged is not None:
            lines = (re.sub(_AROUND_A_NAME, "", line) for line in run(text).stdout.split("\n"))
            reached = {os.path.normpath(line) for line in lines}.intersection(FILES)
            assert reached <= judged, (text, run("cat .ignore").stdout)
            compared += bool(reached)
    assert compared > ROUNDS / 10


def test_sed_has_no_command_that_we_miss(engine):
    """In its sandbox, GNU sed refuses a script that reads, writes or runs anything."""
    if run("sed --sandbox p").returncode:
        pytest.skip("needs GNU sed")
    pieces = [*"\n;{}/\\[]^!#, |:abcisyprwelq1$=", "s/a/b/", "/a/", "[/]", "[[:alpha:]]", "w f"]
    pieces += [
        "r f",
        "y/a/b/",
        "s|a|b|",
        "a\\\n",
        "\\,a,",
        "\\\n",
        "I",
        "[.",
        ".]",
        "\r",
        "v",
        "0~2",
    ]
    refused = 0
    for chance in rounds():
        for _ in range(5):
            script = shlex.quote("".join(chance.choices(pieces, k=chance.randint(1, 7))))
            if touched(engine, f"sed -n -e {script}") == set():
                error = run(f"sed --sandbox -n -e {script}").stderr
                # With no file's name, the command is an error anyway.
                assert "sandbox" not in error or re.search(r"[rw] *(\n|'?$)", script), script
            else:
                refused += 1
    assert 0 < refused < 5 * ROUNDS


def test_awk_writes_no_file_that_we_miss(engine):
    values = ['"a"', "1", "x", "(1>2)", "/\\//", '/"/', "/[/]/", "4/2", "x++ /2", '"#"', '"\\""']
    values += ["y[1]", "length", "$0", '1 "/"', "(1)/2", "/#/", "1.", "1e3", "!x", "/=/"]
    forms = ["print V", "printf V", "print V,\nV", "x = V", "print(V)", "if (V) V", 'print V > "f"']
    forms += ['print V \\\n>> "f"', "# V\n", 'print V,\n V > "f"', "x /= V", 'print V &&\nV > "f"']
    forms += ['print V V > "f"', 'if (V) print > "f"', 'print V / V > "f"']
    written = 0
    for chance in rounds():
        body = chance.choice([";", "\n"]).join(chance.choices(forms, k=2))
        body = "".join(chance.choice(values) if each == "V" else each for each in body)
        text = f"awk {shlex.quote(f'BEGIN {{ {body} }}')}"
        judged = touched(engine, text)
        run(text)
        if os.path.exists("f"):
            os.unlink("f")
            assert judged is None or "f" in judged, text
            written += 1
    assert written


def test_a_patch_names_no_file_that_we_miss(engine):
    names = ["a/a.py", "b/a.py", "b/new", "a/s/c d", "b/s/c d", "/dev/null", "b//t/a.py", "new"]
    names += ['"b/q"', "b/new\t2020-01-01", "b/new 2020-01-01 00:00:00", "b/s/c d 2020-01-01"]
    heads = ["diff --git N N", "new file mode 100644", "rename from N\nrename to N", "Index: N"]
    heads += ["copy from N\ncopy to N", "--- N\n+++ N", "old mode 100644\nnew mode 100755"]
    compared = 0
    for chance in rounds():
        head = "\n".join([*chance.choices(heads, k=chance.randint(0, 2)), "--- N\n+++ N"])
        patch = "".join(chance.choice(names) if each == "N" else each for each in head)
        patch += "\n@@ -1 +1 @@\n-text\n+other\n"
        strip = chance.choice(["", "-p0", "-p1", "-p2"])
        judged = touched(engine, f"git apply {strip} <<'E'\n{patch}E")
        listed = run(f"git apply --numstat -z {strip}", patch).stdout.split("\0")
        if judged is not None and (
            files := {each.split("\t")[-1] for each in listed}
            - {"", "null", "dev/null", "/dev/null"}
        ):
            assert set(map(os.path.relpath, files)) <= judged, (strip, patch)
            compared += 1
    assert compared


def test_no_arguments_make_an_entry_fail(engine):
    """These are only judged."""
    run("git init -q && git add -A")
    odd = ["", "-", "--", ".", "s", "a.py", "*", "$X", '"$X"', "$(find .)", "$(date +%s)", "{}"]
    odd += [":", ":/", ":!", ":(", "@", "=", "a=b", "'['", "'\\'", "²", "9" * 5000, "$'\\n'", "';'"]
    odd += [
        "HEAD~²",
        "a..b",
        "a:b",
        "http://",
        "'http://[::1'",
        "file://",
        "ssh://a:²",
        "$'\\ud800'",
    ]
    odd += ["http://a:99999999999/", "//", "a@b:", "http://%00", "http://é..", "x" * 300, '""']
    programs = [*shipped.names(), *["git"] * 150, *["find", "tar", "sed", "curl", "xargs"] * 10]
    for chance in rounds():
        for name in chance.choices(programs, k=10):
            command, words = shipped.lookup(name), [name]
            while command.subcommands and chance.random() < 0.9:
                command = chance.choice([*command.subcommands.values()])
                words.append(command.name)
            for _ in range(chance.randint(0, 5)):
                flag = chance.choice([*command.by_spelling, "-"])
                words.append(shlex.quote(flag) if chance.random() < 0.4 else chance.choice(odd))
            text = chance.choice(["", "", "git add . && git commit -m a && ", "ls | "]) + " ".join(
                words
            )
            assert not engine.check("Bash", {"command": text}).error, text
