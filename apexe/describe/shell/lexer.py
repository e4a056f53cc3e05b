"""Reads the words of a bash script. It refuses whatever it does not know for sure."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from apexe.describe.shell.nodes import Arithmetic, Literal, Node, Parameter, Parts, Substitution

_BARE = re.compile(r"""[^ \t\n;&|<>()'"\\$`]+""")
_IN_QUOTES = re.compile(r'[^"\\$`]+')
_IN_HEREDOC = re.compile(r"[^\\$`]+")
_IN_BRACES = re.compile(r"""[^}'"\\$`<>]+|[<>](?!\()""")
_IN_ARITHMETIC = re.compile(r"""[^()\[\]'"\\$`]+""")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_BRACED_NAME = re.compile(r"([#!](?=[\w@*]))?([A-Za-z_][A-Za-z0-9_]*|[0-9]+|[@*#?$!-])")
_OPERATOR = re.compile(r":?[-=?+]|##?|%%?|/[/#%]?|\^\^?|,,?|[:@*]|(?=\})")
_BACKTICKS = re.compile(r"(?:[^`\\]|\\.)*+`", re.S)
_ANSI = re.compile(r"(?:[^'\\]|\\.)*+'", re.S)
_ANSI_ESCAPE = re.compile(r"\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|.)", re.S)
_ANSI_NAMED = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))


class NotBash(Exception):
    """A syntax error, another shell's syntax, or a corner of bash that we do not read."""


class Lexer(ABC):
    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        """How many more levels of nesting are allowed."""

    @abstractmethod
    def substitution(self) -> Node:
        """The commands up to and including a closing parenthesis."""

    @abstractmethod
    def whole(self) -> Node:
        """The commands of the entire text."""

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self.depth <= 0:
            raise NotBash
        self.depth -= 1
        try:
            yield
        finally:
            self.depth += 1

    def within(self, text: str) -> "Lexer":
        return type(self)(text, self.depth - 1)

    def accept(self, token: str) -> bool:
        if found := self.text.startswith(token, self.at):
            self.at += len(token)
        return found

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def require(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        raise NotBash

    def word(self) -> Parts:
        """The word that starts here, which is empty if none does."""
        parts: Parts = []
        while True:
            if bare := self.take(_BARE):
                last = parts[-1] if parts else None
                if isinstance(last, Literal) and not last.quoted:
                    last.text += bare[0]
                else:
                    parts.append(Literal(bare[0], False))
            if not self.special(parts):
                return parts

    def special(self, parts: Parts) -> bool:
        """Read the quoting or expansion that starts here, outside double quotes."""
        char = self.text[self.at : self.at + 1]
        if char == "'":
            parts.append(Literal(self.single_quoted(), True))
        elif char == '"':
            self.at += 1
            parts += self.double_quoted()
        elif char == "\\":
            escaped = self.text[self.at + 1 : self.at + 2]
            self.at += 1 + len(escaped)
            if escaped != "\n":
                parts.append(Literal(escaped or "\\", True))
        elif char in ("$", "`"):
            self.expansion(parts, quoted=False)
        elif self.text.startswith(("<(", ">("), self.at):
            self.at += 2
            parts.append(Substitution(self.substitution(), True, process=True))
        else:
            return False
        return True

    def single_quoted(self) -> str:
        start, end = self.at + 1, self.text.find("'", self.at + 1)
        if end < 0:
            raise NotBash
        self.at = end + 1
        return self.text[start:end]

    def double_quoted(self, heredoc: bool = False) -> Parts:
        """Up to the closing quote or, for a heredoc's body, to the end."""
        parts: Parts = []
        while True:
            if plain := self.take(_IN_HEREDOC if heredoc else _IN_QUOTES):
                parts.append(Literal(plain[0], True))
            char = self.text[self.at : self.at + 1]
            if char == "\\":
                self.quoted_escape(parts, "$`\\" if heredoc else '$`\\"')
            elif char in ("$", "`"):
                self.expansion(parts, quoted=True, heredoc=heredoc)
            elif heredoc or self.accept('"'):
                return parts or [Literal("", True)]
            else:
                raise NotBash

    def quoted_escape(self, parts: Parts, escapable: str) -> None:
        escaped = self.text[self.at + 1 : self.at + 2]
        self.at += 1 + len(escaped)
        if escaped != "\n":
            parts.append(
                Literal(escaped if escaped and escaped in escapable else f"\\{escaped}", True)
            )

    def expansion(self, parts: Parts, quoted: bool, heredoc: bool = False) -> None:
        if self.accept("`"):
            escapable = r'\\([$`\\"])' if quoted and not heredoc else r"\\([$`\\])"
            inner = re.sub(escapable, r"\1", self.require(_BACKTICKS)[0][:-1])
            parts.append(Substitution(self.within(inner).whole(), quoted))
            return
        self.at += 1
        if name := self.take(_NAME):
            parts.append(Parameter(name[0], quoted))
        elif (arithmetic := self.double_parentheses()) is not None:
            parts.append(Arithmetic(arithmetic))
        elif self.accept("("):
            parts.append(Substitution(self.substitution(), quoted))
        elif self.accept("{"):
            parts.append(self.braced(quoted))
        elif self.accept("["):
            parts.append(Arithmetic(self.arithmetic("]")))
        elif not quoted and self.accept("'"):
            parts.append(Literal(_ANSI_ESCAPE.sub(_ansi, self.require(_ANSI)[0][:-1]), True))
        elif not quoted and self.accept('"'):
            parts += self.double_quoted()
        elif self.text.startswith(("\\\n",) if quoted else ("\\\n", "=", "~", "^", "+"), self.at):
            raise NotBash  # A `$(` that is split over two lines, or zsh.
        else:
            parts.append(Literal("$", quoted))

    def double_parentheses(self) -> Parts | None:
        """The inside of `((…))`. None if it is not that, but perhaps `((a); b)`."""
        start = self.at
        if not self.accept("(("):
            return None
        parts = self.arithmetic(")")
        if self.accept(")"):
            return parts
        # Reading it again at each level of nesting would take exponential time.
        if any(not isinstance(part, Literal | Parameter) for part in parts):
            raise NotBash
        self.at = start
        return None

    def arithmetic(self, closer: str) -> Parts:
        parts: Parts = []
        opener, level = {")": "(", "]": "["}[closer], 0
        with self.nested():
            while True:
                if plain := self.take(_IN_ARITHMETIC):
                    parts.append(Literal(plain[0], True))
                char = self.text[self.at : self.at + 1]
                if char in ("", "'", "\\"):
                    raise NotBash
                if char in "$`":
                    self.expansion(parts, quoted=True)
                    continue
                self.at += 1
                level += (char == opener) - (char == closer)
                if level < 0:
                    return parts
                parts += self.double_quoted() if char == '"' else [Literal(char, True)]

    def braced(self, quoted: bool) -> Parameter:
        found = self.require(_BRACED_NAME)
        parameter = Parameter(found[2], quoted, braced=True, prefix=found[1] or "")
        if self.accept("["):
            parameter.index = self.arithmetic("]")
        parameter.operator = self.require(_OPERATOR)[0]
        parts = parameter.argument
        with self.nested():
            while not self.accept("}"):
                char = self.text[self.at : self.at + 1]
                if plain := self.take(_IN_BRACES):
                    parts.append(Literal(plain[0], False))
                elif quoted and char == "'":
                    # Here the quotes hide a brace, yet what is between them may still be expanded.
                    inner = self.single_quoted()
                    if re.search(r"""[$`"\\]""", inner):
                        raise NotBash
                    kept = parameter.operator[-1:] in "-=?+"
                    parts.append(Literal(f"'{inner}'" if kept else inner, True))
                elif quoted and char == "\\":
                    self.quoted_escape(
                        parts,
                        '$`\\"}'
                        if parameter.operator[-1:] in "-=?+"
                        else self.text[self.at + 1 : self.at + 2],
                    )
                elif (quoted and self.text.startswith(("$'", "`"), self.at)) or not self.special(
                    parts
                ):
                    raise NotBash
        return parameter


def _ansi(escape: re.Match[str]) -> str:
    code = escape[1]
    if code in _ANSI_NAMED:
        return _ANSI_NAMED[code]
    if code[0] in "cU":
        raise NotBash
    if code[0] not in "01234567" and len(code) == 1:
        return escape[0]
    number = int(code[1:], 16) if code[0] in "xu" else int(code, 8) % 256
    # A NUL cuts the word short, and a byte above ASCII is only part of a character.
    if number == 0 or (number > 127 and code[0] != "u"):
        raise NotBash
    return chr(number)
