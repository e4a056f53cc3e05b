"""Reads the commands of a bash script. tests/describe/test_against_bash.py holds it to bash."""

import re

from apexe.describe.shell import nodes
from apexe.describe.shell.lexer import Lexer, NotBash
from apexe.describe.shell.nodes import Assignment, Literal, Node, Parts, Redirect

DECLARATIONS = frozenset({"declare", "typeset", "local", "export", "readonly"})

_END = r"(?=[ \t\n;&|()]|[<>](?!\()|\Z)"
_BLANKS = re.compile(r"(?:[ \t]|\\\n)*+(?:#[^\n]*)?")
_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|for|select|while|until|do|done|case|esac|function|coproc|in"
    rf"|\{{|\}}|\[\[|\]\]){_END}"
)
_CLOSERS = {"then", "elif", "else", "fi", "do", "done", "esac", "}"}
_PREFIX = re.compile(rf"(?:!|time(?:[ \t]+-p)?(?:[ \t]+--)?(?![ \t]+-)){_END}")
_REDIRECT = re.compile(r"(?:([0-9]+|\{\w+\})?(<<<|<<-?|<[>&]|>[>&|]|[<>](?!\())|(&>>?))")
_SPLIT_DASH = re.compile(r"(?:\\\n)+-")
"""The end of a `<<-` that is split over two lines."""
_ASSIGNMENT = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)(\[|\+?=)")
_EQUALS = re.compile(r"\+?=")
_NAME = re.compile(rf"[A-Za-z_][A-Za-z0-9_]*{_END}")
_FUNCTION_NAME = re.compile(rf"[\w.:+-]+{_END}")
_PARENTHESES = re.compile(r"[ \t]*\([ \t]*\)")
_SEPARATOR = re.compile(r";(?![;&])|&(?![&>])")
_AND_OR = re.compile(r"&&|\|\|")
_PIPE = re.compile(r"\|&|\|(?!\|)")
_ARM_END = re.compile(r";;&?|;&")
_TEST_OPERATOR = re.compile(r"&&|\|\||[()]|[<>](?!\()")


def parse(text: str, depth: int) -> Node:
    """What bash would run of the text. From a command that we refuse, it is `Unreadable`."""
    parser = _Parser(text, depth)
    read: list[Node] = []
    try:
        if "\0" in text:
            raise NotBash
        parser.commands(read, outermost=True)
        parser.finish()
    except NotBash:
        read.append(nodes.Unreadable())
    return nodes.Sequence([*read, nodes.LineEnd()])


class _Parser(Lexer):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text, depth)
        self.heredocs: list[tuple[Redirect, str, bool]] = []
        self.in_substitution = False

    def whole(self) -> Node:
        with self.nested():
            body = self.sequence()
        self.finish()
        return body

    def finish(self) -> None:
        if self.at < len(self.text):
            raise NotBash
        self.read_heredocs()

    def substitution(self) -> Node:
        outer = self.heredocs, self.in_substitution
        self.heredocs, self.in_substitution = [], True
        start = self.at
        with self.nested():
            body = self.sequence()
        # Which lines a heredoc gets across such a boundary differs between versions of bash.
        if (
            self.heredocs
            or not self.accept(")")
            or (outer[0] and "\n" in self.text[start : self.at])
        ):
            raise NotBash
        self.heredocs, self.in_substitution = outer
        return body

    def blanks(self) -> None:
        self.take(_BLANKS)

    def lines(self) -> None:
        self.blanks()
        while self.accept("\n"):
            self.read_heredocs()
            self.blanks()

    def keyword(self) -> str | None:
        found = _KEYWORD.match(self.text, self.at)
        return found and found[0]

    def accept_keyword(self, keyword: str) -> bool:
        return self.keyword() == keyword and self.accept(keyword)

    def until(self, keyword: str) -> Node:
        body = self.sequence()
        if not self.accept_keyword(keyword):
            raise NotBash
        return body

    def sequence(self) -> Node:
        read: list[Node] = []
        self.commands(read)
        return read[0] if len(read) == 1 else nodes.Sequence(read)

    def commands(self, read: list[Node], outermost: bool = False) -> None:
        while True:
            start = self.at
            self.lines()
            if outermost and "\n" in self.text[start : self.at]:
                read.append(nodes.LineEnd())
            if self.text[self.at : self.at + 1] in ("", ")", ";") or self.keyword() in _CLOSERS:
                return
            node = self.and_or()
            separator = self.take(_SEPARATOR)
            read.append(nodes.Subshell(node) if separator and separator[0] == "&" else node)
            if not separator and not self.text.startswith("\n", self.at):
                return

    def and_or(self) -> Node:
        first, rest = self.pipeline(), []
        while operator := self.take(_AND_OR):
            self.lines()
            rest.append((operator[0], self.pipeline()))
        return nodes.AndOr(first, rest) if rest else first

    def pipeline(self) -> Node:
        negated = False
        while prefix := self.take(_PREFIX):
            negated ^= prefix[0] == "!"
            self.blanks()
        stages = [self.command()]
        while self.take(_PIPE):
            self.lines()
            stages.append(self.command())
        return nodes.Pipeline(stages, negated) if negated or len(stages) > 1 else stages[0]

    def command(self) -> Node:
        keyword = self.keyword()
        if keyword is None and not self.text.startswith("(", self.at):
            return self.simple()
        with self.nested():
            body = self.compound(keyword)
        redirects: list[Redirect] = []
        self.blanks()
        while self.redirect(redirects):
            self.blanks()
        return nodes.Redirected(body, redirects) if redirects else body

    def compound(self, keyword: str | None) -> Node:
        if keyword is None:
            if (parts := self.double_parentheses()) is not None:
                return nodes.Compute(parts)
            self.at += 1
            body = self.sequence()
            if not self.accept(")"):
                raise NotBash
            return nodes.Subshell(body)
        self.at += len(keyword)
        self.blanks()
        match keyword:
            case "{":
                return self.until("}")
            case "if":
                return self.conditional()
            case "while" | "until":
                return nodes.While(self.until("do"), self.until("done"))
            case "for":
                return self.loop()
            case "case":
                return self.case()
            case "[[":
                return self.test()
            case "function":
                name = self.require(_FUNCTION_NAME)[0]
                self.take(_PARENTHESES)
                return self.function(name)
        raise NotBash

    def function(self, name: str) -> Node:
        self.lines()
        if self.keyword() is None and not self.text.startswith("(", self.at):
            raise NotBash
        return nodes.Function(name, self.command())

    def conditional(self) -> Node:
        branches = [(self.until("then"), self.sequence())]
        while self.accept_keyword("elif"):
            branches.append((self.until("then"), self.sequence()))
        if self.accept_keyword("else"):
            return nodes.If(branches, self.until("fi"))
        self.until("fi")
        return nodes.If(branches, None)

    def loop(self) -> Node:
        head = self.double_parentheses()
        name = self.require(_NAME)[0] if head is None else ""
        self.lines()
        words = self.words() if name and self.accept_keyword("in") else None
        self.accept(";")
        self.lines()
        if not self.accept_keyword("do"):
            raise NotBash
        body = self.until("done")
        return (
            nodes.For(name, words, body) if head is None else nodes.While(nodes.Compute(head), body)
        )

    def words(self, across_lines: bool = False) -> list[Parts]:
        words: list[Parts] = []
        while True:
            self.lines() if across_lines else self.blanks()
            if not (word := self.word()):
                return words
            words.append(word)

    def case(self) -> Node:
        subject, arms = self.word(), []
        self.lines()
        if not subject or not self.accept_keyword("in"):
            raise NotBash
        self.lines()
        while not self.accept_keyword("esac"):
            self.accept("(")
            patterns = self.words()
            while self.accept("|"):
                patterns += self.words()
            if not patterns or not self.accept(")"):
                raise NotBash
            arms.append((patterns, self.sequence()))
            if not self.take(_ARM_END) and self.keyword() != "esac":
                raise NotBash
            self.lines()
        return nodes.Case(subject, arms)

    def test(self) -> Node:
        words: list[Parts] = []
        while True:
            self.lines()
            if self.accept_keyword("]]"):
                return nodes.Test(words)
            if words[-1:] == [[Literal("=~", False)]]:
                words.append(self.regex())
            elif operator := self.take(_TEST_OPERATOR):
                # `a(` begins an extended glob, inside which a `#` is no comment.
                if operator[0] == "(" and self.text[self.at - 2] in "@?*+!":
                    raise NotBash
                words.append([Literal(operator[0], False)])
            elif word := self.word():
                words.append(word)
            else:
                raise NotBash

    def regex(self) -> Parts:
        parts, level = self.word(), 0
        while (char := self.text[self.at : self.at + 1]) and (char in "|(" or level):
            level += (char == "(") - (char == ")")
            self.at += 1
            parts += [Literal(char, False), *self.word()]
        return parts

    def simple(self) -> Node:
        command = nodes.Simple([], [], [])
        words, declares = command.words, False
        while True:
            self.blanks()
            if self.redirect(command.redirects):
                continue
            if (declares or not words) and (assignment := self.assignment()):
                (words if declares else command.assignments).append(assignment)
                continue
            if not (word := self.word()):
                break
            head = word[0] if declares or not words else None
            if isinstance(head, Literal) and not head.quoted and _ASSIGNMENT.match(head.text):
                raise NotBash  # An assignment whose name is split over two lines.
            words.append(word)
            if len(words) == 1 and len(word) == 1 and isinstance(first := word[0], Literal):
                declares = not first.quoted and first.text in DECLARATIONS
                if not (command.assignments or command.redirects) and self.take(_PARENTHESES):
                    if first.quoted or not _FUNCTION_NAME.fullmatch(first.text):
                        raise NotBash
                    return self.function(first.text)
        if self.text.startswith("(", self.at) or not (
            words or command.assignments or command.redirects
        ):
            raise NotBash
        return command

    def assignment(self) -> Assignment | None:
        if not (found := self.take(_ASSIGNMENT)):
            return None
        equals, index = found[2], None
        if equals == "[":
            index = self.arithmetic("]")
            equals = self.require(_EQUALS)[0]
        if not self.accept("("):
            return Assignment(found[1], self.word(), equals == "+=", index)
        items = self.words(across_lines=True)
        if not self.accept(")") or self.word():
            raise NotBash
        return Assignment(found[1], [], equals == "+=", index, items)

    def redirect(self, redirects: list[Redirect]) -> bool:
        if not (found := self.take(_REDIRECT)):
            return False
        if _SPLIT_DASH.match(self.text, self.at):
            raise NotBash
        self.blanks()
        start = self.at
        redirect = Redirect(found[2] or found[3], self.word(), found[1] or "")
        if not redirect.target:
            raise NotBash
        if redirect.operator in ("<<", "<<-"):
            literals = [part for part in redirect.target if isinstance(part, Literal)]
            if len(literals) < len(redirect.target) or re.search(
                "[$\n]", self.text[start : self.at]
            ):
                raise NotBash
            delimiter = "".join(part.text for part in literals)
            self.heredocs.append((redirect, delimiter, any(part.quoted for part in literals)))
            redirect.target = []
        redirects.append(redirect)
        return True

    def read_heredocs(self) -> None:
        waiting, self.heredocs = self.heredocs, []
        for redirect, delimiter, quoted in waiting:
            body = self.heredoc(delimiter, redirect.operator == "<<-", quoted)
            redirect.target = (
                [Literal(body, True)] if quoted else self.within(body).double_quoted(heredoc=True)
            )

    def heredoc(self, delimiter: str, strips: bool, quoted: bool) -> str:
        lines, text = [], self.text
        marks = re.compile(rf"^{re.escape(delimiter[:16])}|\\$" + r"|^\t" * strips, re.M)
        while self.at < len(text):
            # Only a line that may be the last, has a tab to strip or goes on needs a closer look.
            stop = marks.search(text, self.at)
            if (end := text.rfind("\n", self.at, stop.start() if stop else len(text) - 1)) >= 0:
                lines.append(text[self.at : end])
                self.at = end + 1
            start, pieces = self.at, []
            while True:
                end = text.find("\n", self.at)
                piece = text[self.at : end] if end >= 0 else text[self.at :]
                self.at += len(piece) + (end >= 0)
                continued = not quoted and end >= 0 and piece.endswith("\\")
                if not (continued and (len(piece) - len(piece.rstrip("\\"))) % 2):
                    break
                pieces.append(piece[:-1])
            line = "".join([*pieces, piece]) if pieces else piece
            line = line.lstrip("\t") if strips else line
            if line == delimiter:
                break
            if self.in_substitution and line.startswith(delimiter) and ")" in line:
                # bash lets the parenthesis that closes `$(` stand on the delimiter's line.
                if pieces or not line.startswith(f"{delimiter})"):
                    raise NotBash
                self.at = start + piece.index(delimiter) + len(delimiter)
                break
            lines.append(line)
        return "\n".join([*lines, ""])
