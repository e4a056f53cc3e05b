"""The built-ins that change the shell's state. Their own effects come from the catalog."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from apexe.catalog.parser import Invocation, may_be_flag, parse_argv
from apexe.core.effects import UNKNOWN, PathEffect, Unknown, Word
from apexe.describe import paths
from apexe.describe.actions import assignment
from apexe.describe.scene import Setting
from apexe.describe.shell.expander import Expander
from apexe.describe.shell.nodes import Unreadable
from apexe.describe.shell.parser import parse
from apexe.describe.shell.state import ARGUMENTS, State, merge
from apexe.describe.trees import Listing
from apexe.describe.variables import reveal
from apexe.describe.words import (
    ANY_WORDS,
    DIGITS_OR_NOTHING,
    NAME_OR_NOTHING,
    alternatives,
    is_many,
    lines_of,
    one_of,
    stand_in,
)

Outcome = tuple[State | None, State | None]
"""The state if a command succeeds, and if it fails. None where that cannot happen."""

SPECIAL = (":", "eval", "exec", "trap", "times", "break", "continue", "return")
"""The built-ins that the evaluator follows itself, or that keep the assignments before them."""

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Builtin:
    def __init__(self, words: Sequence[Word], expander: Expander, setting: Setting) -> None:
        self.words = words
        self.expander = expander
        self.state = expander.state
        self.scene = expander.scene
        self.setting = setting

    def parsed(self) -> Invocation:
        entry = self.scene.catalog.get(str(self.words[0]))
        assert entry, "every built-in has a shipped entry"
        return parse_argv(entry, self.words[1:])

    def assign(self, name: Word, value: Word | tuple[Word, ...]) -> None:
        if isinstance(name, str) and _NAME.fullmatch(name):
            self.state = self.state.assign(name, value)
        else:
            # A subscript is evaluated, and an unknown name could be PATH.
            self.scene.run_unknown()

    def cd(self) -> Outcome:
        parsed, state = self.parsed(), self.state
        target = parsed.operands[0] if parsed.operands else self.expander.lookup("HOME")
        if self.words[0] == "pushd" and (
            not parsed.operands or parsed.given or re.match(r"[+-]\d", str(target))
        ):
            target = UNKNOWN
        if target == "-":
            target = self.expander.lookup("OLDPWD")
        if isinstance(target, tuple) or target is None or "cdable_vars" in state.options:
            target = UNKNOWN
        searched = "CDPATH" in state.variables or self.setting.env.get("CDPATH")
        folders: list[str | None] = []
        sure = True
        for each in alternatives(paths.spelled_out(target, self.scene)) or [target]:
            spelled = stand_in(each)
            # With a hole that may be empty, it could be a quite different folder.
            holed = {DIGITS_OR_NOTHING, NAME_OR_NOTHING}.intersection(spelled or "")
            path = None if holed else paths.absolute(each, self.setting)
            if path is None or (searched and not (spelled or "").startswith(("/", "."))):
                folders.append(None)
                sure = False
                continue
            logical, physical = paths.normal(path), paths.resolve(path, self.scene)
            # `cd link/..` goes back along the link, unless that folder does not exist.
            by_name = not ("P" in parsed.flags() or "physical" in state.options)
            same = paths.resolve(logical, self.scene) == physical
            folders += [logical if by_name else physical, *([] if same else [physical])]
            sure &= physical is not None and self.stays_a_folder(physical)
        variables = {name: value for name, value in state.variables.items() if name != "PWD"}
        variables["OLDPWD"] = previous = state.folders[0] or UNKNOWN
        if self.words[0] == "pushd":
            stack = variables.get("DIRSTACK")
            variables["DIRSTACK"] = (previous, *(stack if isinstance(stack, tuple) else ()))
        moved = merge(*(replace(state, folders=(each,), variables=variables) for each in folders))
        return moved, None if sure and len(parsed.operands) < 2 else state

    def stays_a_folder(self, path: str) -> bool:
        if not (self.scene.made.get(path) or (os.path.isdir(path) and os.access(path, os.X_OK))):
            return False
        return not any(
            isinstance(effect, PathEffect)
            and (effect.kind == "delete" or (effect.by and effect.by.subject == "chmod"))
            and f"{path}/".startswith(f"{effect.subject or ''}/")
            for effect in self.scene.effects
        )

    def popd(self) -> Outcome:
        stack = self.state.variables.get("DIRSTACK")
        if len(self.words) > 1 or not stack or not isinstance(stack, tuple):
            return replace(self.state, folders=(None,)), self.state
        back = self.state.assign("DIRSTACK", stack[1:]).assign("OLDPWD", UNKNOWN)
        return replace(back, folders=(stack[0] if isinstance(stack[0], str) else None,)), None

    def declare(self) -> None:
        letters = "".join(str(word)[1:] for word in self.words[1:] if str(word)[:1] in "-+")
        # These make later assignments evaluate or change their value, or reach another variable.
        if set(letters) & set("iluc" if self.words[0] == "export" else "inluc"):
            self.scene.run_unknown()
        names = [word for word in self.words[1:] if str(word)[:1] not in "-+"]
        if "f" in letters.lower():
            return
        if "p" in letters or not names:
            # Only `declare` keeps to the names that it is given.
            chosen = names if self.words[0] in ("declare", "typeset") else []
            reveal(chosen or [UNKNOWN], self.scene)
            return
        for word in names:
            name, value = assignment(word) or (word, None)
            if isinstance(name, str) and name.endswith("+"):
                name, value = name[:-1], UNKNOWN
            if isinstance(value, str) and value.startswith("("):
                self.scene.run_unknown()
            if value is not None or not isinstance(name, str) or not _NAME.fullmatch(name):
                self.assign(name, value or "")
            if self.words[0] == "export" or "x" in letters:
                self.state = replace(self.state, exported=self.state.exported | {str(name)})
            if self.words[0] == "readonly" or "r" in letters:
                self.state = self.state.switch_on(f"readonly {name}")

    def unset(self) -> None:
        parsed = self.parsed()
        for name in parsed.operands:
            if isinstance(name, str) and name in self.state.functions:
                functions = {**self.state.functions, name: (*self.state.functions[name], None)}
                self.state = replace(self.state, functions=functions)
            if "f" not in parsed.flags():
                # Unset is not empty to `${name-default}`, which is why it is not plain text.
                self.assign(name, Unknown(among=("",)))

    def set(self) -> None:
        words = list(self.words[1:])
        if all(map(is_many, words)):
            reveal([UNKNOWN], self.scene)
        while words and isinstance(option := words[0], str) and option[:1] in ("-", "+"):
            del words[0]
            if option in ("--", "-"):
                self.state = self.state.assign(
                    ARGUMENTS, tuple(words) if words or option == "--" else UNKNOWN
                )
                return
            names = [str(words.pop(0))] if "o" in option and words else []
            names += [name for letter, name in _SET_LETTERS.items() if letter in option]
            valid = re.fullmatch(r"[-+][abefhmnptuvxBCEPTo]+", option) and _SET_OPTIONS.issuperset(
                names
            )
            if not valid:
                self.scene.run_unknown()
            self.state = self.state.switch_on(*names)
            if option[0] == "+" and "xtrace" in names:
                self.state = replace(self.state, options=self.state.options - {"xtrace"})
        if words and isinstance(words[0], Unknown) and may_be_flag(words[0]):
            self.scene.run_unknown()
        if words:
            self.state = self.state.assign(ARGUMENTS, tuple(words))

    def shopt(self) -> None:
        names = self.parsed().operands
        if not all(isinstance(name, str) for name in names) or "keyword" in names:
            self.scene.run_unknown()
        self.state = self.state.switch_on(*map(str, names))

    def shift(self) -> None:
        arguments, count = self.state.variables.get(ARGUMENTS), [*self.words, "1"][1]
        if (
            not isinstance(arguments, tuple)
            or any(map(is_many, arguments))
            or not str(count).isdecimal()
        ):
            self.state = self.state.assign(ARGUMENTS, UNKNOWN)
        elif (dropped := int(str(count)[:9])) <= len(arguments):
            self.state = self.state.assign(ARGUMENTS, arguments[dropped:])

    def read(self) -> None:
        parsed, stdin = self.parsed(), self.setting.stdin
        flags = parsed.flags()
        names = parsed.operands or ["REPLY"]
        line: Word = UNKNOWN
        whole = len(names) == 1 and flags.keys() <= {"r", "d"} and flags.get("d", ("",)) == ("",)
        if whole and stdin is not None and self.setting.assigned.get("IFS", "") in ("", "\n"):
            line = lines_of(stdin)
            texts = alternatives(line)
            if texts is not None:
                plain = "d" not in flags and not any("\\" in text for text in texts)
                line = one_of([*texts, *map(str.strip, texts)]) if plain else UNKNOWN
            elif isinstance(line, Listing):
                line = replace(line, many=False)
        for name in names:
            self.assign(name, line)
            if flags.keys() <= {"r", "d"} and name not in self.setting.assigned:
                self.state = self.state.own(str(name))
        for name in flags.get("a", ()):
            self.assign(name, (ANY_WORDS,))

    def mapfile(self) -> None:
        parsed, stdin = self.parsed(), self.setting.stdin
        lines = lines_of(stdin) if stdin is not None and parsed.flags().keys() == {"t"} else UNKNOWN
        items = replace(lines, many=True) if isinstance(lines, Unknown) else ANY_WORDS
        self.assign([*parsed.operands, "MAPFILE"][0], (items,))

    def printf(self) -> None:
        for name in self.parsed().flags().get("v", ()):
            self.assign(name, UNKNOWN)
        if (
            isinstance(first := [*self.words, ""][1], Unknown)
            and not first.prefix
            and first.among is None
            and len(self.words) > 2
        ):
            self.scene.run_unknown()

    def getopts(self) -> None:
        for name in (*self.words[2:3], "OPTARG"):
            self.assign(name, UNKNOWN)

    def let(self) -> None:
        for word in self.words[1:]:
            self.expander.compute(word)
        self.state = self.expander.state

    def test(self) -> None:
        for operator, name in zip(self.words, self.words[1:], strict=False):
            if operator in ("-v", "-R") and not (isinstance(name, str) and _NAME.fullmatch(name)):
                self.scene.run_unknown()

    def alias(self) -> None:
        """A shell that lives on runs an alias in later calls, so its text is judged now."""
        for name, text in filter(None, map(assignment, self.words[1:])):
            self.expander.output_of(
                parse(text, self.scene.budget.depth) if isinstance(text, str) else Unreadable(),
                self.state,
            )
            self.state = self.state.switch_on(f"alias {name}")

    def source(self) -> None:
        """The file may set any variable. It is trusted, if at all, not to leave the folder."""
        variables = dict.fromkeys(self.state.variables, UNKNOWN)
        self.state = replace(self.state, variables=variables)


_SET_LETTERS = {"f": "noglob", "P": "physical", "a": "allexport", "x": "xtrace"}
# Left out are those that change how later lines are read, such as `keyword` and `histexpand`.
_SET_OPTIONS = {"errexit", "nounset", "pipefail", "noclobber", "errtrace", "functrace"}
_SET_OPTIONS |= {"verbose", "monitor", "notify", "history", "vi", "emacs", *_SET_LETTERS.values()}

BUILTINS: dict[str, Callable[[Builtin], Outcome | None]] = {
    **dict.fromkeys(("cd", "pushd"), Builtin.cd),
    **dict.fromkeys(("declare", "typeset", "local", "export", "readonly"), Builtin.declare),
    **dict.fromkeys(("mapfile", "readarray"), Builtin.mapfile),
    **dict.fromkeys(("test", "["), Builtin.test),
    **dict.fromkeys(("source", "."), Builtin.source),
    "popd": Builtin.popd,
    "unset": Builtin.unset,
    "set": Builtin.set,
    "shopt": Builtin.shopt,
    "shift": Builtin.shift,
    "read": Builtin.read,
    "printf": Builtin.printf,
    "getopts": Builtin.getopts,
    "let": Builtin.let,
    "alias": Builtin.alias,
}
