"""The manual page and the shell completions, both generated from the argument parser."""

import argparse
from collections.abc import Iterator

from apexe import __version__


def _commands(parser: argparse.ArgumentParser) -> dict[str, argparse.ArgumentParser]:
    groups = (each for each in parser._actions if isinstance(each, argparse._SubParsersAction))
    return {name: command for group in groups for name, command in group.choices.items()}


def _roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def _described(parser: argparse.ArgumentParser) -> Iterator[str]:
    for action in parser._actions:
        if action.help not in (None, argparse.SUPPRESS) and action.dest != "help":
            value = action.metavar or ("|".join(map(str, action.choices)) if action.choices else "")
            tag = f"{', '.join(action.option_strings)} {value}".strip()
            yield f".TP\n{_roff(tag)}\n{_roff(str(action.help))}"


def manual(parser: argparse.ArgumentParser) -> str:
    lines = [f'.TH APEXE 1 "" "apexe {__version__}"', ".SH NAME", f"apexe \\- {parser.description}"]
    lines += [
        ".SH SYNOPSIS",
        "apexe [OPTION]... COMMAND [ARGUMENT]...",
        ".SH OPTIONS",
        *_described(parser),
        ".SH COMMANDS",
    ]
    for name, command in _commands(parser).items():
        lines += [f".SS {name}", _roff(command.description or ""), *_described(command)]
    return "\n".join(lines)


def completions(parser: argparse.ArgumentParser, shell: str) -> str:
    words = {
        name: [
            *_commands(command),
            *(
                each
                for action in command._actions
                for each in action.option_strings
                if each.startswith("--")
            ),
        ]
        for name, command in _commands(parser).items()
    }
    if shell == "fish":
        lines = [f"complete -c apexe -f -n __fish_use_subcommand -a '{' '.join(words)}'"]
        return "\n".join(
            lines
            + [
                f"complete -c apexe -n '__fish_seen_subcommand_from {name}' -a '{' '.join(each)}'"
                for name, each in words.items()
            ]
        )
    cases = [f"    {name}) words='{' '.join(each)}' ;;" for name, each in words.items()]
    return "\n".join(
        [
            *(["autoload -U +X bashcompinit && bashcompinit"] if shell == "zsh" else []),
            "_apexe() {",
            f"  local words='{' '.join(words)}'",
            '  ((COMP_CWORD > 1)) && case "${COMP_WORDS[1]}" in',
            *cases,
            "  esac",
            '  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))',
            "}",
            "complete -o default -F _apexe apexe",
        ]
    )
