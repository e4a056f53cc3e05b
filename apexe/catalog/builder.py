"""The one argv builder. No value can become an option, and none ever meets a shell."""

import re
from collections.abc import Mapping
from typing import Any

from apexe.catalog.model import Command, Flag, Operand, Parameter
from apexe.catalog.modules import Module
from apexe.core.errors import InvalidCall, Refused

MAX_ARGV_BYTES = 2**20
_NEGATIVE = re.compile(r"-[0-9]+(?:\.[0-9]+)?[A-Za-z]?")
_UNSAFE = re.compile("[\0\n\r\x85\u2028\u2029\ud800-\udfff]")


def build_argv(module: Module, args: Mapping[str, Any]) -> tuple[str, ...]:
    """The command line for arguments that fit the module's schema."""
    command = module.command
    sent = {name for name, value in args.items() if value is not None and value is not False}
    flags: dict[str | None, list[str]] = {None: [], "before-subcommand": [], "before-operands": []}
    for flag in command.flags:
        if flag.name in sent:
            _check(flag, sent)
            flags.get(flag.placement, flags[None]).extend(_flag_words(flag, args[flag.name]))
    operands: dict[str | None, list[str]] = {None: [], "before-flags": [], "after-separator": []}
    given = [operand for operand in command.operands if operand.name in sent]
    # `--` fences off only what follows it, and never what precedes the flags: `find -- -delete`.
    fenced: list[str | None] = ["after-separator"]
    if command.syntax.end_of_options and all(each.placement not in fenced for each in given):
        fenced.append(None)
    for operand in given:
        _check(operand, sent)
        words = _operand_words(operand, args[operand.name], command, operand.placement in fenced)
        operands.get(operand.placement, operands[None]).extend(words)

    last = operands[None]
    greedy = any(flag.greedy and flag.name in sent for flag in command.flags)
    if operands["after-separator"]:
        last = [*last, "--", *operands["after-separator"]]
    elif command.syntax.end_of_options and any(greedy or word.startswith("-") for word in last):
        last = ["--", *last]
    argv = [
        module.binary,
        *flags["before-subcommand"],
        *module.words,
        *flags["before-operands"],
        *operands["before-flags"],
        *flags[None],
    ]
    argv += [*module.json_flag, *last] if "--" in last else [*last, *module.json_flag]
    if sum(map(len, argv)) > MAX_ARGV_BYTES:
        raise InvalidCall(f"the arguments are longer than {MAX_ARGV_BYTES >> 20} MiB together")
    return tuple(argv)


def _check(parameter: Parameter, sent: set[str]) -> None:
    if any(role.action == "code" for role in parameter.roles):
        raise Refused(f"`{parameter.name}` would run a command, which a module never does")
    for other in parameter.conflicts:
        if other in sent:
            raise InvalidCall(f"`{parameter.name}` and `{other}` cannot be sent together")


def _flag_words(flag: Flag, given: Any) -> list[str]:
    spelling = flag.spellings[0]
    long = spelling.startswith("--")
    values = given if isinstance(given, list) else [given]
    if flag.greedy and flag.placement == "before-subcommand":
        # Only an attached value keeps it from taking the subcommand too.
        if len(values) != 1:
            raise InvalidCall(f"`{flag.name}` can have only one value before a subcommand")
        return [f"{spelling}={_text(flag, values[0])}"]
    if flag.greedy or flag.arity > 1:
        if any(_looks_like_option(flag, value) for value in values):
            raise _option_error(flag)
        return [spelling, *(_text(flag, value) for value in values)]
    words = []
    for value in values:
        if value is False or value is None:
            continue
        if value is True and flag.takes != "required":
            words.append(spelling)
            continue
        text = _text(flag, value)
        if flag.takes == "optional" or (flag.attached and long):
            words.append(f"{spelling}={text}" if long else spelling + text)
        elif not _looks_like_option(flag, value):
            words += [spelling, text]
        elif long:  # Attached, it stays a value even if the flag turns out to take none.
            words.append(f"{spelling}={text}")
        elif flag.confirmed and _NEGATIVE.fullmatch(text):
            words += [spelling, text]
        else:
            raise _option_error(flag)
    return words


def _operand_words(operand: Operand, given: Any, command: Command, fenced: bool) -> list[str]:
    values = given if isinstance(given, list) else [given]
    for value in () if fenced else values:
        # A negative number is an operand unless the program has such a flag, as `ls` has `-1`.
        start = str(value)[:2]
        if _looks_like_option(operand, value) or (
            start[:1] == "-" and start in command.by_spelling
        ):
            raise _option_error(operand)
    return [_text(operand, value) for value in values]


def _looks_like_option(parameter: Parameter, value: object) -> bool:
    as_text = isinstance(value, str) or parameter.type not in ("integer", "number")
    return as_text and str(value).startswith("-")


def _option_error(parameter: Parameter) -> InvalidCall:
    way_out = "; write a file's name as ./-name" if parameter.type == "path" else ""
    return InvalidCall(f"`{parameter.name}` cannot start with a dash{way_out}")


def _text(parameter: Parameter, value: object) -> str:
    if isinstance(value, str):
        if _UNSAFE.search(value):
            raise InvalidCall(f"`{parameter.name}` cannot hold a line break or a NUL")
        return value
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InvalidCall(f"`{parameter.name}` must be text or a number")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
