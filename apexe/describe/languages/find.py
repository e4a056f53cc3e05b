"""find: its expression decides which entries reach `-print`, `-exec` and `-delete`."""

import os
import re
import stat
from dataclasses import dataclass, field, replace
from typing import Any

from apexe.catalog.model import Flag
from apexe.catalog.parser import Invocation, may_be_flag
from apexe.core.effects import UNKNOWN, Unknown, Word
from apexe.core.globs import matcher
from apexe.describe import paths
from apexe.describe.run import Run
from apexe.describe.trees import Listing, Tree, listing
from apexe.describe.words import ANY_WORDS, alternatives, is_many, substitute

_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTS = ("-print", "-print0")
_OTHER_OUTPUT = ("-printf", "-ls", "-fprint", "-fprint0", "-fprintf", "-fls", "-delete", *_RUNS)
_ALWAYS = ("-maxdepth", "-mindepth", "-depth", "-xdev", "-mount", "-true", "-prune", *_PRINTS)
_NEWER = re.compile(r"-newer[aBcm][aBcmt]")
_MAX_NESTING = 40


@dataclass(eq=False)
class _Node:
    word: str
    arguments: list[Word] = field(default_factory=list)
    children: list["_Node"] = field(default_factory=list)


class _Malformed(Exception):
    pass


def describe(run: Run) -> None:
    words = list(run.words[1:])
    command = run.parsed.commands[0]
    parsed = Invocation([command])
    while words and words[0] in ("-H", "-L", "-P", "-E", "-X", "-s", "-x", "-O2", "-O3"):
        parsed.given.append((command.by_spelling[str(words.pop(0))], ()))
    while words and not (isinstance(words[0], str) and words[0][:1] in "-(!" and words[0]):
        word = words.pop(0)
        parsed.open_flags |= isinstance(word, Unknown) and may_be_flag(word)
        parsed.operands.append(word)
    reader = _Reader(words, parsed)
    try:
        expression = reader.alternatives(0)
        if reader.words:
            raise _Malformed
    except _Malformed:
        parsed.strays.append(str(reader.words[-1]) if reader.words else "(")
        expression = _Node("-a", children=reader.leaves)
        run.unseen()
    run.read_as(parsed)
    run.passes_output = False
    search = _Search(run, expression, understood=not parsed.strays)
    for leaf in reader.leaves:
        if leaf.word == "-delete":
            run.touch("delete", search.reaching([leaf]))
            if search.sweeps(leaf):
                run.mark(destructive=True)
        elif leaf.word in _RUNS:
            _execute(run, leaf, search.reaching([leaf]))
    if not any(leaf.word in _OTHER_OUTPUT for leaf in reader.leaves):
        run.output = search.reaching([leaf for leaf in reader.leaves if leaf.word in _PRINTS])


def _execute(run: Run, leaf: _Node, found: Word) -> None:
    beside = leaf.word.endswith("dir")
    words = []
    for word in leaf.arguments:
        if word == "{}":
            words.append(found)
        elif isinstance(word, str) and "{}" in word:
            words.append(
                substitute(word, "{}", UNKNOWN if beside else paths.spelled_out(found, run.scene))
            )
        else:
            words.append(word)
    setting = replace(run.setting, stdin=UNKNOWN)
    if beside:
        # Only what it found can be placed; any other relative path starts in an unknown folder.
        if isinstance(found, Listing) and run.setting.cwd:
            trees = (
                each._replace(spelled=os.path.join(run.setting.cwd, each.spelled))
                for each in found.trees
            )
            anchored = replace(found, trees=tuple(trees), anchored=True)
            words = [anchored if word is found else word for word in words]
        setting = replace(setting, cwd=None)
    run.launch(words, setting)


class _Reader:
    def __init__(self, words: list[Word], parsed: Invocation) -> None:
        self.words = words[::-1]
        self.parsed = parsed
        self.leaves: list[_Node] = []

    def accept(self, *spellings: str) -> bool:
        found = bool(self.words) and self.words[-1] in spellings
        if found:
            self.words.pop()
        return found

    def alternatives(self, depth: int) -> _Node:
        if depth > _MAX_NESTING:
            raise _Malformed
        choices = [self.sequence(depth)]
        while self.accept("-o", "-or"):
            choices.append(self.sequence(depth))
        return _Node("-o", children=choices)

    def sequence(self, depth: int) -> _Node:
        steps = []
        while self.words and self.words[-1] not in ("-o", "-or", ")"):
            if not self.accept("-a", "-and"):
                steps.append(self.term(depth))
        return _Node("-a", children=steps)

    def term(self, depth: int) -> _Node:
        if depth > _MAX_NESTING or not self.words:
            raise _Malformed
        if self.accept("!", "-not"):
            return _Node("!", children=[self.term(depth + 1)])
        if self.accept("("):
            inner = self.alternatives(depth + 1)
            if not self.accept(")"):
                raise _Malformed
            return inner
        word = self.words[-1]
        flag = isinstance(word, str) and self.flag(word)
        if not flag:
            raise _Malformed
        leaf = _Node(str(self.words.pop()))
        self.leaves.append(leaf)
        if leaf.word in _RUNS:
            while not (self.accept(";") or (leaf.arguments[-1:] == ["{}"] and self.accept("+"))):
                if not self.words:
                    raise _Malformed
                leaf.arguments.append(self.words.pop())
        while flag.takes == "required" and len(leaf.arguments) < flag.arity and self.words:
            leaf.arguments.append(self.words.pop())
        self.parsed.open_flags |= any(
            is_many(each) and not alternatives(each) for each in leaf.arguments
        )
        self.parsed.given.append((flag, () if leaf.word in _RUNS else tuple(leaf.arguments)))
        return leaf

    def flag(self, word: str) -> Flag | None:
        return self.parsed.command.by_spelling.get("-newer" if _NEWER.fullmatch(word) else word)


@dataclass
class _Visit:
    path: str | None
    """None for a file that stands for any other."""
    name: str
    kind: str | None
    reached: set[_Node] = field(default_factory=set)
    pruned: bool = False


class _Search:
    def __init__(self, run: Run, expression: _Node, understood: bool) -> None:
        self.run = run
        self.expression = expression
        self.understood = understood
        self.follows = run.has("L", "follow")
        self.deepest, self.shallowest = self.depth("maxdepth", 10**9), self.depth("mindepth", 0)
        self.prunes = not run.has("depth", "delete")

    def depth(self, name: str, otherwise: int) -> int:
        value = self.run.last(name)
        return int(value[:9]) if isinstance(value, str) and value.isdecimal() else otherwise

    def reaching(self, actions: list[_Node]) -> Word:
        """The paths that may reach one of the actions or, with none, satisfy the expression."""
        run = self.run
        trees = []
        for root in run.parsed.operands or ["."]:
            spellings = alternatives(paths.spelled_out(root, run.scene))
            if spellings is None or run.has("files0_from"):
                return ANY_WORDS if is_many(root) else UNKNOWN
            trees += [self.tree(each, actions) for each in spellings]
        return listing(run.setting.cwd, trees)

    def sweeps(self, action: _Node) -> bool:
        """Whether files reach the action without having been picked by name or as empty."""
        visit = _Visit(None, "\0", "f")
        self.evaluate(self.expression, visit, sure=True)
        return action in visit.reached

    def tree(self, root: str, actions: list[_Node]) -> Tree:
        def judge(visit: _Visit, depth: int) -> tuple[bool, bool]:
            if not self.understood:
                return True, True
            if depth < self.shallowest:
                return False, True
            outcome = self.evaluate(self.expression, visit, sure=True)
            chosen = not visit.reached.isdisjoint(actions) if actions else outcome is not False
            return chosen and depth <= self.deepest, depth < self.deepest and not visit.pruned

        def sieve(path: str, entry: os.DirEntry[str]) -> tuple[bool, bool]:
            kind: str | None = "d" if entry.is_dir(follow_symlinks=False) else "f"
            if entry.is_symlink():
                kind = None if self.follows else "l"
            elif kind == "f" and not entry.is_file():
                kind = None
            return judge(_Visit(os.path.join(root, path), entry.name, kind), path.count("/") + 1)

        name = os.path.basename(root.rstrip("/")) or "/"
        with_root, _ = judge(_Visit(root, name, self.kind_of(root)), 0)
        return Tree(root, sieve, with_root, self.follows)

    def kind_of(self, root: str) -> str | None:
        try:
            mode = os.lstat(paths.absolute(root, self.run.setting) or "").st_mode
        except (OSError, ValueError):
            return None
        return "d" if stat.S_ISDIR(mode) else "f" if stat.S_ISREG(mode) else None

    def evaluate(self, node: _Node, visit: _Visit, sure: bool) -> bool | None:
        """True, false, or None where it depends on more than names and types."""
        if node.word in ("-a", "-o"):
            decisive = node.word == "-o"
            outcome: bool | None = not decisive
            for child in node.children:
                holds = self.evaluate(child, visit, sure and outcome is not None)
                if holds is decisive:
                    return decisive
                if holds is None:
                    outcome = None
            return outcome
        if node.word == "!":
            holds = self.evaluate(node.children[0], visit, sure)
            return None if holds is None else not holds
        visit.reached.add(node)
        visit.pruned |= node.word == "-prune" and sure and self.prunes
        return True if node.word in _ALWAYS else _test(node.word, node.arguments, visit)


def _test(word: str, arguments: list[Any], visit: _Visit) -> bool | None:
    if word == "-empty" and visit.path is None:
        return False
    value = arguments[0] if arguments else None
    if not isinstance(value, str) or "[:" in value:
        return None
    if word in ("-name", "-iname"):
        return bool(matcher(value, word == "-iname")(visit.name))
    if word in ("-path", "-ipath", "-wholename", "-iwholename") and visit.path is not None:
        return bool(matcher(value, word.startswith("-i"))(visit.path))
    if word == "-type" and visit.kind:
        return visit.kind in value.split(",")
    return None
