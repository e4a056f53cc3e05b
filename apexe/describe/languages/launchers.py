"""Programs that start others in ways that a role cannot state."""

import json
import os
import re
import shlex
import shutil
from dataclasses import replace

from apexe.catalog.parser import parse_argv
from apexe.core.effects import UNKNOWN, Unknown, Word
from apexe.describe import paths
from apexe.describe.actions import assignment
from apexe.describe.languages.output import found_in
from apexe.describe.run import Launch, Run
from apexe.describe.trees import Listing, Tree
from apexe.describe.words import (
    ANY_WORDS,
    DIGITS,
    DIGITS_OR_NOTHING,
    alternatives,
    concat,
    one_of,
    substitute,
)

_FROM_INPUT = (None, "-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")


def shell(run: Run) -> None:
    operands = run.parsed.operands
    first = operands[0] if operands else None
    traces = "set -x\n" * (run.has("x") or "xtrace" in run.values("o"))
    if run.has("c"):
        run.script(concat([traces, first or ""]), operands[1:])
    elif run.has("n"):
        run.touch("read", first or "")
    elif first in _FROM_INPUT or run.has("s"):
        if not isinstance(run.setting.stdin, str):
            # What is typed into it later is never seen.
            run.unseen()
        run.script(concat([traces, run.setting.stdin or ""]), [UNKNOWN, ANY_WORDS])
    elif first is not None:
        source(run, first)


def source(run: Run, script: Word | None = None) -> None:
    script = script or run.last("script") or ""
    run.touch("read", script)
    run.runs_project = True
    if not isinstance(script, str) or script == paths.PIPE or script in _FROM_INPUT:
        run.unseen()


def interpreter(run: Run) -> None:
    """With no script, its code comes from its input."""
    given = any(each.role.action in ("code", "module") for each in run.applied)
    if not (given or run.has("test", "check", "run")) and run.last("script") in (
        *_FROM_INPUT,
        paths.PIPE,
    ):
        run.unseen()


def env(run: Run) -> None:
    text = run.last("split_string")
    if isinstance(text, str) and not re.search(r"[\\$#]", text):
        try:
            run.launch(["env", *shlex.split(text), *run.parsed.operands])
        except ValueError:
            run.unseen()
    elif text is not None:
        run.unseen()
    elif all(map(assignment, run.parsed.operands)) and not run.has("ignore_environment"):
        run.reveal([UNKNOWN])


def xargs(run: Run) -> None:
    stdin = UNKNOWN if run.has("arg_file") or run.setting.stdin is None else run.setting.stdin
    marker = (
        run.last("I") or run.last("J") or (run.has("replace") and (run.last("replace") or "{}"))
    )
    whole = bool(marker) or run.has("null") or run.last("delimiter") in ("\\n", "\n")
    items = _items(stdin, whole) if whole or not run.has("delimiter") else [ANY_WORDS]
    words = run.parsed.operands or ["echo"]
    setting = replace(run.setting, stdin=None)
    run.passes_output = isinstance(stdin, Listing) and words[0] in ("grep", "rg")
    if not marker:
        run.launch([*words, *items], setting)
        if isinstance(stdin, str) and run.has("max_args", "max_lines", "L"):
            for item in items:
                run.launch([*words, item], setting)
    elif isinstance(marker, str):
        for item in items:
            one = replace(item, many=False) if isinstance(item, Unknown) else item
            run.launch([_fill(run, word, marker, one) for word in words], setting)
    else:
        run.unseen()


def _fill(run: Run, word: Word, marker: str, item: Word) -> Word:
    if word == marker:
        return item
    if isinstance(word, str) and marker not in word:
        return word
    return substitute(word, marker, paths.spelled_out(item, run.scene))


def _items(stdin: Word, whole: bool) -> list[Word]:
    if isinstance(stdin, Listing):
        return [replace(stdin, many=not whole)]
    texts = alternatives(stdin)
    if isinstance(stdin, Unknown) and stdin.like and stdin.like.isdecimal():
        return [stdin]
    if texts is None or any(re.search(r"""['"\\]""", text) for text in texts):
        return [ANY_WORDS]
    items = [
        item.strip()
        for text in texts
        for item in (text.split("\n") if whole else text.split())
        if item
    ]
    return [*items] if isinstance(stdin, str) else [one_of(items, many=True)]


def npx(run: Run) -> None:
    """It runs the project's own copy of a tool, and otherwise downloads one."""
    if not run.parsed.operands:
        if not run.has("call"):
            run.unseen()
        return
    name, *rest = run.parsed.operands
    folder = run.setting.cwd or "/"
    while folder != "/" and not os.path.isdir(f"{folder}/node_modules/.bin"):
        folder = os.path.dirname(folder)
    local = (
        isinstance(name, str)
        and "/" not in name
        and os.path.exists(f"{folder}/node_modules/.bin/{name}")
    )
    if run.has("package") or not (local or run.has("no_install", "no", "offline")):
        run.contact(UNKNOWN)
        run.runs_project = True
    if isinstance(name, str) and (versioned := re.fullmatch(r"([\w.-]+)@[\w.^~-]+", name)):
        name = versioned[1]
    run.launch([name, *rest])


def package_script(run: Run) -> None:
    """With no script of that name, `env` is the program. For yarn and bun, so is any name."""
    operands = run.parsed.operands
    if not operands or operands[0] in _scripts(run.setting.cwd):
        return
    name = operands[0]
    if not isinstance(name, str):
        run.launch(operands)
        return
    if os.path.basename(str(run.words[0])) not in ("yarn", "bun"):
        if name == "env":
            run.launch(operands)
        return
    rest = run.words[run.words.index(name, 2) + 1 :]
    words = [name, *(rest[1:] if rest and rest[0] == "--" else rest)]
    installed = run.scene.catalog.get(os.path.basename(name)) or (
        not name.endswith((".js", ".ts")) and shutil.which(name, path=run.setting.env.get("PATH"))
    )
    # Any other name is the project's: a file, a dependency's tool or a workspace's script.
    run.launches.append(Launch(words, run.setting, guessed=not installed))


def _scripts(folder: str | None) -> list[str]:
    """The names of the scripts in the nearest package.json."""
    while folder and not os.path.isfile(f"{folder}/package.json"):
        folder = folder.rpartition("/")[0]
    if not folder:
        return []
    try:
        with open(f"{folder}/package.json", "rb") as file:
            return list(json.loads(file.read(2**20))["scripts"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return []


def tox(run: Run) -> None:
    """`tox exec` runs the command that follows `--`."""
    operands, separator = run.parsed.operands, run.parsed.separator
    if any(word in ("exec", "e") for word in operands[:separator]):
        if separator is None:
            run.unseen()
        else:
            run.launch(operands[separator:])


def fd(run: Run) -> None:
    run.filters.ignore_files = (".fdignore", ".ignore")
    words = list(run.words)
    runs = next(
        (n for n, word in enumerate(words) if word in ("-x", "--exec", "-X", "--exec-batch")), 0
    )
    if runs:
        run.read_as(parse_argv(run.parsed.command, words[1 : runs + 1]))
    elif run.has("exec", "exec_batch"):
        run.unseen()
    found = found_in(run, [*run.values("path"), *run.values("search_path")] or ["."], run.filters)
    suffixes = tuple(
        f".{each}".lower() for each in run.values("extension") if isinstance(each, str)
    )
    if isinstance(found, Listing) and suffixes and len(suffixes) == len(run.values("extension")):
        found = replace(found, trees=tuple(_ending(tree, suffixes) for tree in found.trees))
    if not runs:
        run.output = None if run.has("format", "list_details") else found
        return
    command = words[runs + 1 :]
    if ";" in command or any(re.search(r"\{[/.]+\}", str(word)) for word in command):
        run.unseen()
    if not any("{}" in str(word) for word in command):
        command.append("{}")
    run.passes_output = False
    run.launch([_fill(run, word, "{}", found) for word in command])


def _ending(tree: Tree, suffixes: tuple[str, ...]) -> Tree:
    def sieve(path: str, entry: os.DirEntry[str]) -> tuple[bool, bool]:
        touched, entered = tree.sieve(path, entry)
        return touched and path.lower().endswith(suffixes), entered

    return tree._replace(sieve=sieve)


def apply_patch(run: Run) -> None:
    from apexe.describe.patches import agent_patch_effects

    text = run.last("patch") or run.setting.stdin
    if not isinstance(text, str):
        run.touch("write", UNKNOWN)
        return
    for kind, path in agent_patch_effects(text):
        run.touch(kind, path)


def flock(run: Run) -> None:
    command = run.values("command")
    if command[:1] in (["-c"], ["--command"]):
        run.script([*command, ""][1])
    else:
        run.launch(command)


def foreign(run: Run) -> None:
    run.unseen()


def python_runner(run: Run) -> None:
    """`uv run` takes a module or a script as well as a command."""
    words = run.parsed.operands
    if run.has("module"):
        words = ["python", "-m", *words]
    elif run.has("script") or not words or words[0] == "-" or str(words[0]).endswith(".py"):
        words = ["python", *words]
    run.launch(words)


def _counts_jobs(word: Word) -> bool:
    return isinstance(word, Unknown) and word.like in (f"-j{DIGITS}", f"-j{DIGITS_OR_NOTHING}")


def make(run: Run) -> None:
    """A variable on the command line is expanded by make, and then pasted into its recipes."""
    if any(map(_counts_jobs, run.words)):
        words = ["-j" if _counts_jobs(word) else word for word in run.words[1:]]
        run.read_as(parse_argv(run.parsed.command, words))
    for word in run.values("target"):
        name, equals, value = str(word).partition("=")
        if equals and not (
            isinstance(word, str)
            and re.fullmatch(r"\w+", name)
            and re.fullmatch(r"[\w./:,=+@-]*", value)
        ):
            run.unseen()
