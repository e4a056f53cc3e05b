"""Turns a word of a script into the words that a command is given."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from apexe.core.effects import UNKNOWN, Unknown, Word
from apexe.core.globs import escape, matcher
from apexe.describe import paths
from apexe.describe.scene import Scene
from apexe.describe.shell.braces import TooMany, expand_braces
from apexe.describe.shell.globbing import WILDCARD, expand_glob
from apexe.describe.shell.nodes import (
    Arithmetic,
    Literal,
    Node,
    Parameter,
    Part,
    Parts,
)
from apexe.describe.shell.state import ARGUMENTS, State, Value
from apexe.describe.trees import Listing
from apexe.describe.variables import ANY_NAME, INHERITED, reveal
from apexe.describe.words import (
    ANY_WORDS,
    NUMBER,
    PRINTED_NUMBER,
    alternatives,
    concat,
    either,
    is_many,
    is_number,
    joined,
    one_of,
    start_of,
    transform,
)

_PLAIN = re.compile(r"[^*?\[{~]*")
_TILDE = re.compile(r"(?:^|(?<=:))~([^/:]*)")
_LIKE_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_BLANKS = re.compile(r"[ \t\n]+")
_IDENTIFIER = re.compile(r"(?<![\w#])[A-Za-z_]\w*")
_ASSIGNED = re.compile(
    r"([A-Za-z_]\w*)(?:\[[^\]]*\])?\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)|(?:\+\+|--)\s*([A-Za-z_]\w*)"
)
_NUMERIC = {"?", "$", "!", "#", "RANDOM", "SECONDS", "LINENO", "PPID", "UID", "EUID", "BASHPID"}
_NUMERIC |= {"EPOCHSECONDS", "PIPESTATUS"}
_MAX_ORIGINS = 64
_MAX_TRIMMED = 4096

_Piece = tuple[Word, bool]
"""Part of a word, and whether it is safe from globbing."""


class Expander:
    """Expands the words of one command. Its `state` follows what they assign on the way."""

    def __init__(
        self,
        state: State,
        env: Mapping[str, str],
        scene: Scene,
        output_of: Callable[[Node, State], Word],
        aborts: list[State],
    ) -> None:
        self.aborts = aborts
        """Each state in which an expansion may fail."""
        self.state = state
        self.env = env
        self.scene = scene
        self.output_of = output_of
        self.used: set[str] = set()
        """The variables of the environment whose values may be in the words so far."""

    def origins(self, name: str) -> set[str]:
        """The variables of the environment that a variable's value may come from."""
        name = ARGUMENTS if name == "*" or name.isdecimal() else name
        value = self.lookup(name)
        unseen = any(
            isinstance(each, Unknown) and each.among is None and each.like is None
            for each in (value if isinstance(value, tuple) else [value])
        )
        exported = name in self.env or (name.isupper() and not self.state.owns(name))
        inherited = unseen and exported and name not in INHERITED
        return {*[name] * inherited, *self.scene.copies.get(name, ())}

    def copy_to(self, name: str, used: set[str]) -> None:
        if used:
            origins = used.union(self.scene.copies.get(name, ()))
            self.scene.copies[name] = origins if len(origins) <= _MAX_ORIGINS else {ANY_NAME}

    def show(self, used: set[str]) -> None:
        if used:
            reveal(sorted(used), self.scene)

    def trace(self) -> None:
        """After `set -x`, the shell prints whatever it expands."""
        if "xtrace" in self.state.options:
            self.show(self.used)

    def fields(self, word: Parts) -> list[Word]:
        only = word[0] if len(word) == 1 else None
        if isinstance(only, Literal) and (only.quoted or _PLAIN.fullmatch(only.text)):
            return [only.text]
        try:
            braced = any(
                isinstance(part, Literal) and not part.quoted and "{" in part.text for part in word
            )
            words = expand_braces(word, self.scene.budget) if braced else [word]
        except TooMany:
            self.text(word)
            return [ANY_WORDS]
        return [
            field
            for each in words
            for pieces in self.split(self.with_home(each, assigning=False))
            for field in self.finish(pieces)
        ]

    def text(self, word: Parts, assigning: bool = False) -> Word:
        """One word, with no splitting and no globbing."""
        words: list[Word] = []
        for part in self.with_home(word, assigning):
            value = part.text if isinstance(part, Literal) else self.value(part)
            if not isinstance(value, str):
                value = _single(joined(value) if isinstance(value, tuple) else value)
            words.append(value)
        return self.concat(words)

    def concat(self, words: list[Word]) -> Word:
        words = [word for word in words if word != ""]
        if len(words) < 2:
            return words[0] if words else ""
        whole = concat(
            [
                each if isinstance(each, str) else paths.spelled_out(each, self.scene)
                for each in words
            ]
        )
        size = sum(map(len, alternatives(whole) or ()))
        return whole if self.scene.budget.spend("text", size) else UNKNOWN

    def with_home(self, word: Parts, assigning: bool) -> Parts:
        if not any(
            isinstance(part, Literal) and not part.quoted and "~" in part.text for part in word
        ):
            return word
        parts: Parts = []
        for index, part in enumerate(word):
            if not isinstance(part, Literal) or part.quoted:
                parts.append(part)
                continue
            text, at = part.text, 0
            if index == 0 and not assigning and (name := _LIKE_ASSIGNMENT.match(text)):
                parts.append(Literal(name[0], False))
                text, assigning = text[name.end() :], True
            for tilde in _TILDE.finditer(text):
                starts = index == 0 if tilde.start() == 0 else assigning
                if starts and (tilde.end() < len(text) or index == len(word) - 1):
                    parts += [Literal(text[at : tilde.start()], False), _home(tilde[1])]
                    at = tilde.end()
            parts.append(Literal(text[at:], False))
        return parts

    def split(self, word: Parts) -> list[list[_Piece]]:
        fields: list[list[_Piece]] = [[]]
        for part in word:
            value = self.value(part)
            quoted = isinstance(part, Arithmetic) or part.quoted
            for index, item in enumerate(value if isinstance(value, tuple) else (value,)):
                if index:
                    fields.append([])
                if quoted:
                    fields[-1].append((item if isinstance(value, tuple) else _single(item), True))
                elif isinstance(part, Literal):
                    fields[-1] += [(item, False)] if item else []
                elif isinstance(item, Unknown) or "IFS" in self.state.variables:
                    fields[-1].append((self.split_unknown(item), False))
                else:
                    first, *rest = _BLANKS.split(item)
                    fields[-1] += [(first, False)] if first else []
                    fields += ([(each, False)] if each else [] for each in rest)
        # Some versions of bash do not split a word that has a `$` with nothing to expand.
        unsure = len(fields) > 1 and Literal("$", False) in word
        if unsure or not self.scene.budget.spend("words", len(fields)):
            return [[(ANY_WORDS, True)]]
        return [field for field in fields if field]

    def split_unknown(self, word: Word) -> Word:
        if isinstance(word, str) or "IFS" in self.state.variables:
            return ANY_WORDS
        if isinstance(word, Listing):
            return replace(word, many=True)
        if word.among is None:
            return word if word.like and not re.search(r"[*?\[]|\s\D", word.like) else ANY_WORDS
        if any(map(WILDCARD.search, word.among)):
            return ANY_WORDS
        many = word.many or any(not each or _BLANKS.search(each) for each in word.among)
        return one_of((piece for each in word.among for piece in each.split()), many)

    def finish(self, pieces: list[_Piece]) -> list[Word]:
        whole = self.concat([word for word, _ in pieces])
        if not any(
            isinstance(word, str) and not safe and re.search(r"[*?\[]", word)
            for word, safe in pieces
        ):
            return [whole]
        escaped = [
            transform(paths.spelled_out(word, self.scene), escape) if safe else word
            for word, safe in pieces
        ]
        patterns, literals = alternatives(concat(escaped)), alternatives(whole)
        try:
            if patterns is None or literals is None:
                raise TooMany
            cwd, options = self.state.folders[0], self.state.options
            found = [
                path
                for pattern in patterns
                if WILDCARD.search(pattern)
                for path in expand_glob(pattern, cwd, options, self.scene)
            ]
        except TooMany:
            return [Unknown(start_of(whole).partition("*")[0], many=True)]
        if isinstance(whole, str) and not {"noglob", "nullglob"} & options:
            return [*found] or [whole]
        return [one_of([*found, *literals], many=True)]

    def value(self, part: Part) -> Value:
        if isinstance(part, Parameter):
            return self.parameter(part)
        if isinstance(part, Literal):
            return part.text
        if isinstance(part, Arithmetic):
            self.compute(self.text(part.parts), part.parts)
            return NUMBER
        output = self.output_of(part.body, self.state)
        if part.process:
            return paths.PIPE
        if alternatives(output) is None:
            return output
        return transform(output, lambda text: text.rstrip("\n"))

    def compute(self, expression: Word, parts: Parts | None = None) -> None:
        """Arithmetic evaluates its variables' text in turn, where `a[$(…)]` runs a command."""
        self.aborts.append(self.state)
        texts = alternatives(expression) or (
            [expression.like] if isinstance(expression, Unknown) and expression.like else None
        )
        if texts is None and parts and all(map(self.is_harmless_operand, parts)):
            texts = ["".join(part.text if isinstance(part, Literal) else "0" for part in parts)]
        for text in texts or ["$"]:
            operands = _IDENTIFIER.findall(text)
            values = [self.state.variables.get(name, "") for name in operands]
            # What is no number is quoted in the error.
            operands += (
                part.name for part in parts or () if isinstance(part, Parameter) and not part.prefix
            )
            self.show(set().union(*map(self.origins, operands)))
            numbers = all(
                is_number(item)
                for each in values
                for item in (each if isinstance(each, tuple) else [each])
            )
            if (
                not numbers
                or "$" in text
                or "`" in text
                or re.search(r"\b(_|BASH_\w+|REPLY)\b", text)
            ):
                self.scene.run_unknown()
            for names in _ASSIGNED.findall(text):
                self.state = self.state.assign("".join(names), NUMBER)

    def is_harmless_operand(self, part: Part) -> bool:
        if isinstance(part, Parameter) and not part.operator and part.name not in ("_", "@", "*"):
            value = self.lookup(part.name)
            inherited = part.name not in self.state.variables and not part.name.isdecimal()
            return inherited or (not isinstance(value, tuple) and is_number(value or ""))
        return isinstance(part, Literal | Arithmetic)

    def lookup(self, name: str) -> Value | None:
        """None if the variable is sure to be unset."""
        variables = self.state.variables
        if name in INHERITED and name not in variables:
            if name in self.env:
                return self.env[name]
            return {"HOME": self.scene.places.home, "TMPDIR": None}.get(name, UNKNOWN)
        if name in ("@", "*") or (name.isdecimal() and name != "0"):
            arguments = variables.get(ARGUMENTS)
            if not isinstance(arguments, tuple):
                return UNKNOWN if name.isdecimal() else (ANY_WORDS,)
            if not name.isdecimal():
                return arguments
            if any(map(is_many, before := arguments[: int(name[:9])])):
                return _single(before[0]) if len(arguments) == 1 else UNKNOWN
            return before[-1] if len(before) == int(name[:9]) else None
        if name in _NUMERIC and name not in variables:
            return PRINTED_NUMBER if name == "!" else NUMBER
        if name in variables:
            return variables[name]
        if name == "PWD":
            return self.state.folders[0] or UNKNOWN
        return UNKNOWN

    def parameter(self, part: Parameter) -> Value:
        value = self.lookup(part.name)
        if isinstance(value, str) and not (part.braced or self.scene.copies):
            return value
        index = None if part.index is None else self.text(part.index)
        whole = part.name in ("@", "*") or index in ("@", "*")
        if index is not None and not whole:
            self.compute(index, part.index)
        operator = part.operator
        if part.prefix or part.index is not None or operator[-1:] in ("@", "*", "?", "="):
            self.aborts.append(self.state)
        # The argument is expanded only sometimes, so what it assigns is only perhaps assigned.
        before = self.state
        argument = self.argument(part) if part.argument else ""
        if not part.prefix and operator[-1:] != "+":
            self.used |= self.origins(part.name)
        for name in self.state.variables if self.state is not before else ():
            if self.state.variables[name] != before.variables.get(name):
                self.state = self.state.assign(name, UNKNOWN)
        if operator == ":":
            self.compute(argument, part.argument)
        if (part.prefix == "!" and not whole) or (operator == "@" and argument == "P"):
            self.scene.run_unknown()
        if part.prefix:
            return NUMBER if part.prefix == "#" else (ANY_WORDS,) if whole else UNKNOWN
        if operator.endswith(("-", "+", "=")) and _spreads(part.argument):
            self.operate(part, UNKNOWN, UNKNOWN)
            return (ANY_WORDS,)
        if whole:
            if operator or isinstance(value, Unknown):
                value = (ANY_WORDS,)
            items = value if isinstance(value, tuple) else (value or "",)
            if part.quoted and "*" in (part.name, index):
                return UNKNOWN if "IFS" in self.state.variables else joined(items)
            return items
        if isinstance(value, tuple) or (index is not None and not isinstance(value, Unknown)):
            value = _element(value if isinstance(value, tuple) else (value or "",), index or "0")
        elif index is not None:
            value = UNKNOWN
        return self.operate(part, value, argument) if operator else value or ""

    def argument(self, part: Parameter) -> Word:
        outer, self.used = self.used, set()
        argument = self.text(part.argument)
        if part.operator.endswith("?"):
            self.show(self.used)
        elif part.operator.endswith("="):
            self.copy_to(part.name, self.used)
        self.used |= outer
        return argument

    def operate(self, part: Parameter, value: Word | None, argument: Word) -> Word:
        operator = part.operator
        if operator[-1] in "-=+?":
            # Its own quotes would protect it from the splitting that follows.
            protected = not part.quoted and any(
                getattr(each, "quoted", 0) for each in part.argument
            )
            if protected and re.search(r"[\s*?\[]", "".join(alternatives(argument) or " ")):
                argument = UNKNOWN
            if part.quoted and part.argument and "~" in getattr(part.argument[0], "text", "")[:1]:
                argument = UNKNOWN
            unset = value is None or (value == "" and operator[0] == ":")
            if_set, if_unset = (argument, "") if operator[-1] == "+" else (value or "", argument)
            result = if_unset if unset else if_set
            if isinstance(value, Unknown):
                result = either(if_set, if_unset)
            if operator[-1] == "=":
                self.state = self.state.assign(part.name, result)
            return value or "" if operator[-1] == "?" else result
        value = paths.spelled_out(value or "", self.scene)
        literals = [each for each in part.argument if isinstance(each, Literal)]
        if len(literals) < len(part.argument) or any(
            len(each) > _MAX_TRIMMED for each in alternatives(value) or ()
        ):
            return UNKNOWN
        pattern = "".join(escape(each.text) if each.quoted else each.text for each in literals)
        change = None if "[" in pattern or "~" in pattern else _edit(operator, pattern)
        return transform(value, change) if change else UNKNOWN


def _spreads(word: Parts) -> bool:
    """Whether it holds a `$@` or an array, which is several words even inside quotes."""
    return any(
        part.name == "@" or part.index == [Literal("@", True)] or _spreads(part.argument)
        for part in word
        if isinstance(part, Parameter)
    )


def _single(word: Word) -> Word:
    return replace(word, many=False) if isinstance(word, Unknown) and word.many else word


def _element(items: tuple[Word, ...], index: Word) -> Word:
    if isinstance(index, str) and index.isdecimal() and not any(map(is_many, items)):
        return (*items[int(index[:9]) :], "")[0]
    found: Word = ""
    for item in items:
        found = either(found, _single(item))
    return found


def _home(user: str) -> Part:
    if name := {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(
        user, "DIRSTACK" if user.lstrip("+-").isdecimal() else None
    ):
        return Parameter(name, quoted=True)
    return Literal(os.path.expanduser(f"~{user}"), True)


def _edit(operator: str, pattern: str) -> Callable[[str], str] | None:
    if operator[0] in "#%":
        fits, longest = matcher(pattern), len(operator) == 2

        def trim(text: str) -> str:
            sizes = range(len(text), -1, -1) if longest else range(len(text) + 1)
            if operator[0] == "#":
                return next((text[size:] for size in sizes if fits(text[:size])), text)
            ends = (len(text) - size for size in sizes)
            return next((text[:end] for end in ends if fits(text[end:])), text)

        return trim
    old, _, new = pattern.partition("/")
    if operator in ("/", "//") and old and not re.search(r"[*?\\&/]", old + new):
        return lambda text: text.replace(old, new, 1 if operator == "/" else -1)
    return {"^^": str.upper, ",,": str.lower}.get(operator) if not pattern else None
