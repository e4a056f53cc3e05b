"""What each role of the catalog does. docs/catalog.md is the manual."""

import re
from collections.abc import Callable
from dataclasses import replace

from apexe.catalog.model import Flag
from apexe.core.effects import UNKNOWN, Unknown, Word
from apexe.describe import paths
from apexe.describe.archives import patch, unpack
from apexe.describe.network import SCHEME, is_remote
from apexe.describe.run import Applied, Launch, Run
from apexe.describe.selectors import select
from apexe.describe.transfers import TRANSFERS, transfer
from apexe.describe.words import (
    ANY_WORDS,
    PRINTED_NAME,
    PRINTED_NUMBER,
    concat,
    is_many,
    joined,
    lines_of,
    start_of,
)

_ASSIGNMENT = re.compile(r"([^=\s/]+)=")


def enter_folders(run: Run) -> None:
    for role, _, values in run.roles() if "chdir" in run.parsed.commands[0].actions else ():
        if role.action == "chdir" and run.applies(role):
            for word in select(role, values, run.scene):
                run.change_folder(word)


def apply_roles(run: Run) -> None:
    transfers = False
    for applied in run.applied:
        if action := _ACTIONS.get(applied.role.action):
            action(run, applied)
        transfers |= applied.role.action in TRANSFERS
    if transfers:
        transfer(run)


def _path(run: Run, applied: Applied) -> None:
    role = applied.role
    reach = run.reach(role)
    for word in applied.values:
        if word == "-" and (role.action == "read" or "stream" in role.options):
            continue
        if "remote" in role.options and is_remote(word):
            run.contact(word)
            continue
        word = run.under(role, word)
        if role.action == "list":
            paths.list_folder(word, run.setting, run.scene, reach)
        for kind in paths.KINDS.get(role.action, ()):
            run.touch(kind, word, reach)


def _net(run: Run, applied: Applied) -> None:
    options = applied.role.options
    for word in applied.values:
        if "url" not in options or not isinstance(word, str) or SCHEME.match(word):
            run.contact(word, options.get("method"))


def assignment(word: Word) -> tuple[str, Word] | None:
    found = None if is_many(word) else _ASSIGNMENT.match(start_of(word))
    if not found:
        return None
    return found[1], word[found.end() :] if isinstance(word, str) else UNKNOWN


def _command(run: Run, applied: Applied) -> None:
    words, assigned = list(applied.values), dict(run.setting.assigned)
    while "assigns" in applied.role.options and words and (pair := assignment(words[0])):
        assigned[pair[0]] = pair[1]
        del words[0]
    run.launch(words, replace(run.setting, assigned=assigned))


def _assign(run: Run, applied: Applied) -> None:
    for word in applied.values:
        if pair := assignment(word):
            run.env[pair[0]] = pair[1]
        elif isinstance(word, Unknown) and word.like is None:
            run.unseen()


def _launched_by_flag(run: Run, applied: Applied) -> None:
    run.passes_output = False
    if applied.values and isinstance(applied.parameter, Flag):
        run.unseen(applied.parameter)


def _run(run: Run, applied: Applied) -> None:
    _launched_by_flag(run, applied)
    for word in applied.values:
        run.launch([word] if "bare" in applied.role.options else [word, ANY_WORDS])


def _shell(run: Run, applied: Applied) -> None:
    _launched_by_flag(run, applied)
    if applied.values:
        tail = ' "$@"' if "appends" in applied.role.options else ""
        run.script(concat([joined(applied.values), tail]), [UNKNOWN, ANY_WORDS])


def _module(run: Run, applied: Applied) -> None:
    for word in applied.values:
        run.launches.append(Launch([word, *run.parsed.operands], run.setting, guessed=True))


def _reveals(run: Run, applied: Applied) -> None:
    run.reveal(applied.values)


def _selected(applied: Applied) -> bool:
    return bool(applied.values) or not applied.role.options


def _code(run: Run, applied: Applied) -> None:
    if not _selected(applied):
        return
    if isinstance(applied.parameter, Flag):
        run.unseen(applied.parameter)
    else:
        run.runs_project = True


def _project(run: Run, applied: Applied) -> None:
    run.runs_project |= _selected(applied)


def _target(run: Run, applied: Applied) -> None:
    if applied.values:
        run.target = tuple(applied.values) if len(applied.values) > 1 else applied.values[0]


def _trait(run: Run, applied: Applied) -> None:
    run.mark(**dict.fromkeys(applied.role.modifiers, applied.role.action == "is"))


def _prints(run: Run, applied: Applied) -> None:
    options, stdin = applied.role.options, run.setting.stdin
    if run.output is None and not run.parsed.open_flags and not run.parsed.strays:
        if "input" in options:
            run.output = UNKNOWN if stdin is None else lines_of(stdin)
        else:
            run.output = PRINTED_NUMBER if "number" in options else PRINTED_NAME


_ACTIONS: dict[str, Callable[[Run, Applied], None]] = {
    **dict.fromkeys((*paths.KINDS, "list"), _path),
    "unpack": unpack,
    "patch": patch,
    "net": _net,
    "command": _command,
    "assign": _assign,
    "run": _run,
    "shell": _shell,
    "module": _module,
    "code": _code,
    "project": _project,
    "target": _target,
    "is": _trait,
    "not": _trait,
    "prints": _prints,
    "reveals": _reveals,
}
