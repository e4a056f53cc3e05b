"""Whatever bash really runs or opens was reported, or is covered by an unknown.

The scripts are generated. They have no slash in them and run with an empty PATH in a scratch
folder, where every command is a stub that logs its words.
"""

import os
import random
import re
import shutil
import subprocess

import pytest

from apexe import Engine, PathEffect, RunEffect

STUBS = r"""
command_not_found_handle() {
  local input=
  [[ /dev/stdin -ef $ROOT/input ]] && input=input
  builtin printf '%s\0' "$input" "$@" > "$LOG/$BASHPID.$RANDOM"
  builtin echo out
  [[ $1 != *[13] ]]
}
"""
NOISE = [*" \n\t;&|()<>{}[]'\"\\`$#!=*?,-:", "\\\n", "\r", "$(", "${", "<<", "&&", "E", "''"]
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 150))
SEED = int(os.environ.get("FUZZ_SEED", 0))
SECRET = "not-a-real-token"


class Scripts:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def fill(self, forms, depth):
        makers = {"W": self.word, "C": self.command, "S": self.simple, "P": self.program}
        form = self.random.choice(forms)
        return re.sub("<([WCSP])>", lambda hole: makers[hole[1]](depth - 1), form)

    def program(self, depth):
        return self.fill(
            ["m0", "m1", "m2", "m3", "m'4'", '"m5"', "\\m6", "m\\\n7", "m{8,9}"], depth
        )

    def word(self, depth):
        plain = ["a", "b", "'c d'", '"e f"', "g\\ h", "$x", '"$x"', "${y}", '"$1"', '"$@"', "a*"]
        plain += ["{a,b}c", "{1..3}", "$'a\\tb'", '""', "a#b", "?n*", "${x%a}", "${#x}", "x=1"]
        plain += ['"${z[@]}"', "${z[1]}", "$y$x", "'$(m0 no)'", "\\$x", "${x:+k}", '"$*"']
        plain += ["$A_TOKEN", '"${A_TOKEN}"', "${x^^}", "${x:1}", '"${z[*]}"', "${z[-1]}", "$#"]
        plain += ["${x##* }", "{a..c}", '"${@:2}"', "$'\\x61'", "${y+k}", "[a]pple", "${#z[@]}"]
        nested = ["$(<C> )", '"$(<C> )"', "`<S>`", '"a`<S>`"', "${u:-<W>}", '"${x:-<W>}"']
        nested += ["${x#<W>}", "$((1 + 2))", "<(<S>)", "<W><W>", "$(echo <W>)", '"$(echo <W>)"']
        nested += ["${y:=<W>}", "${u=<W>}", '"${x:+<W>}"', "$(printf %s <W>)", "{<W>,b}"]
        return self.fill(plain if depth <= 0 else plain + nested * 2, depth)

    def simple(self, depth):
        forms = ["<P>", "<P> <W>", "<P> <W> <W>", "<P> <W> >f1", "<P> >><W>", "<P> <input <W>"]
        forms += [">f2 <P> <W>", "<P> 2>&1 <W>", "<P> &>f3", "v=<W> <P> <W>", "<P> <<<<W>"]
        forms += ["x=<W>", "y=<W>", "z=(<W> <W>)", "cd sub", "set -- <W> <W>", "shift", "x+=<W>"]
        forms += ["export y=<W>", "echo <W> >f4", "read x <<<<W>", "<P> <>f5", "command <P> <W>"]
        forms += ["unset x", "z+=(<W>)", "z[1]=<W>", "declare x=<W>", "readonly y", "echo <W>"]
        forms += ["printf -v y %s <W>", "read -r x y <<<<W>", "mapfile -t z <<<<W>", "cd ."]
        forms += ["pushd sub", "popd", "set -f", "set -x", "IFS=a", ": <W>", "[ -n <W> ]", "<W>"]
        forms += [
            "((y++))",
            "shopt -s nullglob",
            "x=<W> y=$x",
            "exec 3>f8",
            "export -n y",
            "shift 2",
        ]
        return self.fill(forms, depth)

    def command(self, depth):
        forms = ["<C>; <C>", "<C>\n<C>", "<C> && <C>", "<C> || <C>", "<S> | <S>", "( <C> )"]
        forms += ["{ <C>; } >f6", "if <C>; then <C>; else <C>; fi", "! <S>", "time <S>"]
        forms += ["for x in <W> <W>; do <C>; done", "for y do <C>; done", "<S> & wait"]
        forms += ["while <C>; do <C>; break; done", "case <W> in a|<W>) <C>;; *) <C>;; esac"]
        forms += ["f() { <C>; }; f <W>", "g() { local x=<W>; <S>; }; g", "[[ <W> == <W> ]]"]
        forms += ["<P> <<E\n <W>\nE\n<S>", "<P> <<'E'; <S>\n$(m0 no)\nE\n<S>", "<S> # <S>\n<S>"]
        forms += ["<P> <<-E <<F\n\t<W>\n\tE\n<W>\nF\n<S>", 'eval "<P> $x"', "trap '<P> $x' EXIT"]
        forms += ["for x in a b; do <S> && continue; <S>; done", "[[ a =~ <W> ]] && <S>"]
        forms += ["until <C>; do <C>; break; done", "if <C>; then <C>; elif <C>; then <C>; fi"]
        forms += [
            "case <W> in a) <C>;& b) <C>;;& *) <C>;; esac",
            "function h { <C>; return; <S>; }; h",
        ]
        forms += ["while read x; do <C>; done <<<<W>", "for ((i=0;i<2;i++)); do <C>; done"]
        forms += [
            "f() ( <C> ); f; unset -f f",
            "x=<W> eval '<P> $x'",
            "<S> |& <S>",
            "{ <C>; } | <S>",
        ]
        forms += ["for x in a b; do for y in c d; do <S>; break 2; done; <S>; done"]
        return self.fill(["<S>"] if depth <= 0 else forms + ["<S>"] * 5, depth)

    def script(self, damaged):
        text = f"x='p q'; y=r; z=(s 't u'); set -- v 'w w'\n{self.command(3)}\nm0 \"$x\" $y >f7"
        for _ in range(self.random.randint(1, 3) * damaged):
            at = self.random.randrange(len(text))
            text = (
                text[:at]
                + self.random.choice([*NOISE, ""])
                + text[at + self.random.randint(0, 1) :]
            )
        return text


def fits(words, argv):
    if not words:
        return not argv
    word, *rest = words
    if isinstance(word, str):
        same = argv[:1] == [word] or ("/dev/fd/" in word and "/dev/fd/" in "".join(argv[:1]))
        return same and fits(rest, argv[1:])
    counts = range(len(argv) + 1) if word.many else range(not word.like, min(len(argv), 1) + 1)
    return any(
        all(word.among is None or each in word.among or "\n" in each for each in argv[:count])
        and fits(rest, argv[count:])
        for count in counts
    )


def is_covered(made, touched):
    """A new name with a computed number in it is judged with a 0 there."""
    names = [name for kind, name in touched if kind == "write"]
    patterns = (".*" if name is None else re.escape(name).replace("0", r"\d+") for name in names)
    return any(re.fullmatch(pattern, str(made), re.S) for pattern in patterns)


def run_in_bash(script, root):
    log = root.parent / "log"
    log.mkdir()
    (root.parent / "stubs").write_text(STUBS)
    env = {"PATH": "/nonexistent", "BASH_ENV": root.parent / "stubs", "LOG": log, "ROOT": root}
    env |= {"HOME": root, "A_TOKEN": SECRET}
    argv = [shutil.which("timeout"), "-s", "KILL", "2", shutil.which("bash"), "-c", script]
    done = subprocess.run(argv, cwd=root, env=env, input=b"", capture_output=True)
    logged = [os.fsdecode(file.read_bytes()).split("\0")[:-1] for file in log.iterdir()]
    shutil.rmtree(log)
    return [each for each in logged if each], os.fsdecode(done.stdout + done.stderr)


@pytest.mark.parametrize("damaged", [False, True])
def test_nothing_that_bash_does_is_hidden(home, damaged):
    root = home / "scratch"
    root.mkdir()
    engine = Engine.load("readonly", root)
    seen_whole = 0
    for seed in range(SEED, SEED + ROUNDS):
        script = Scripts(seed).script(damaged)
        shutil.rmtree(root)
        (root / "sub").mkdir(parents=True)
        for name in ("input", "apple", "sub/ant"):
            (root / name).touch()
        before = set(root.rglob("*"))
        decision = engine.check("Bash", {"command": script})
        assert not decision.error, (decision.error, script)
        effects = engine.effects_of("Bash", {"command": script}, env={"HOME": str(root)})
        runs = [each for each in effects if isinstance(each, RunEffect)]
        if any(run.subject is None for run in runs):
            continue
        seen_whole += 1
        touched = {(each.kind, each.subject) for each in effects if isinstance(each, PathEffect)}
        commands, printed = run_in_bash(script, root)
        if SECRET in printed and not any(subject is None for _, subject in touched):
            assert any(run.reveals for run in runs), (seed, printed, script)
        # After `time`, bash looks for a program named like a flag, which we report as not known.
        for input, *argv in (each for each in commands if not each[1].startswith("-")):
            # A glob is taken to match a file that the script may make, even if it then does not.
            unmatched = len(touched) > 1 and {"?", "*", "a*", "?n*"}.intersection(argv)
            assert unmatched or any(fits(run.words, argv) for run in runs), (seed, argv, script)
            assert not input or {("read", str(root / "input")), ("read", None)} & touched, script
        for made in set(root.rglob("*")) - before:
            assert is_covered(made, touched), (seed, made.name, script)
    assert seen_whole > ROUNDS * (0.15 if damaged else 0.5)
