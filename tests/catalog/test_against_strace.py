"""The files that programs really touch are among the effects that were predicted."""

import os
import re
import shutil
import subprocess

import pytest

from apexe import PathEffect

COMMANDS = """
cat a.txt d/b.txt; head -1 a.txt; tail -n1 d/b.txt; tac a.txt; nl a.txt; od -c a.txt; wc a.txt
sort -o out a.txt d/b.txt; uniq a.txt out2; cut -c1 a.txt; paste a.txt d/b.txt; shuf -o out3 a.txt
cmp a.txt d/b.txt; diff -r d e; comm a.txt d/b.txt; sha256sum a.txt; base64 link; split -l9 a.txt p
grep -r one .; grep -R one e; grep -r --include='*.md' one .; grep -f a.txt d/b.txt
grep -r --exclude-dir=d --exclude='a*' one .; grep -r --exclude='*.txt' --include='a*' one
rg one; rg --hidden one d; rg -g '*.md' one; rg -uu one .; rg -L one e
sed -n p a.txt; sed -n 'w out' a.txt; sed '1r d/b.txt' a.txt; sed -i.bak s/a/b/ d/b.txt
awk '{ print > "out" }' a.txt; awk 'BEGIN { getline x < "d/b.txt" }'
cp a.txt out; cp a.txt link e; cp -r d copy; cp -r d/. e; cp -t e d/b.txt; cp -rL e copy2
cp --parents d/b.txt e; install -m644 a.txt e/new; cp -r d e
mv a.txt d; mv -T e moved
rm a.txt link; rm -r d; rmdir empty
ln -s a.txt soft; ln d/b.txt hard; ln -s ../d/b.txt e
mkdir -p x; touch y d/z; truncate -s0 a.txt; chmod -R u+w d; tee out < a.txt; dd if=link of=out2
tar cf out.tar d a.txt; tar -C d -czf out.tgz .; tar cf out2.tar --exclude='*.md' d; tar chf o.tar e
tar xf pack.tar -C e
gzip -k a.txt; gzip d/b.txt; xz -k d/c.md
find . -name '*.txt' -exec cat {} +; find d -name '*.md' -delete; find e -type f | xargs wc -l
find . -path ./d -prune -o -type f -print | xargs cat; find d -maxdepth 1 -type f -exec cp {} {}.1 ';'
for f in d/*.txt; do cat "$f" > "${f%.txt}.out"; done
patch -p1 < fix.diff
""".strip().split("\n")
CALL = re.compile(r"^\d+ +(\w+)\((.*)\) += \d", re.M)
PATH = re.compile(r'(?:\w+<([^>]*)>, )?"([^"]*)"')
# Editing in place goes through a file with a random name, or leaves a backup, beside the real one.
SCRATCH = re.compile(r"/sed\w{6}$|\.o\w{6}$|\.bak$")


def touched(trace, root):
    for name, arguments in CALL.findall(trace):
        paths = [os.path.join(folder or root, path) for folder, path in PATH.findall(arguments)]
        if name.startswith("open") and "O_PATH" not in arguments:
            kind = "write" if re.search("O_WRONLY|O_RDWR|O_CREAT", arguments) else "read"
            if kind == "write" or (not os.path.isdir(paths[0]) and "O_DIRECTORY" not in arguments):
                yield kind, paths[0]
        elif name.startswith(("unlink", "rmdir", "rename")):
            yield from zip(("delete", "write"), paths, strict=False)
        elif name.startswith(("creat", "mkdir", "symlink", "link", "fchmodat", "truncate")):
            yield "write", paths[-1]


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize("text", COMMANDS)
def test_predicted(load, project, home, text):
    root = project / "scratch"
    for name in ("a.txt", "d/b.txt", "d/c.md", "d/.hidden", "e/f.txt"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("one\n")
    (root / "empty").mkdir()
    (root / "link").symlink_to("a.txt")
    (root / "e/far").symlink_to("../d/c.md")
    (root / "fix.diff").write_text("--- a/d/b.txt\n+++ b/d/b.txt\n@@ -1 +1 @@\n-one\n+two\n")
    subprocess.run(["tar", "cf", "pack.tar", "d"], cwd=root, check=True)
    engine = load("")
    for command in (
        [text] if text.startswith("for ") else text.replace("< fix", "-i fix").split("; ")
    ):
        effects = [
            each
            for each in engine.effects_of("Bash", {"command": command}, cwd=root)
            if isinstance(each, PathEffect)
        ]
        assert all(each.resolved for each in effects), command
        predicted = {
            (each.kind, path) for each in effects for pair in each.paths() for path in pair
        }
        predicted |= {("delete", path) for kind, path in predicted if kind == "write"}
        argv = [
            "strace",
            "-f",
            "-y",
            "-e",
            "trace=%file",
            "-o",
            home / "trace",
            "bash",
            "-c",
            command,
        ]
        subprocess.run(argv, cwd=root, capture_output=True, stdin=subprocess.DEVNULL)
        seen = {
            (kind, os.path.normpath(path))
            for kind, path in touched((home / "trace").read_text(), root)
        }
        seen = {
            (kind, path)
            for kind, path in seen
            if path.startswith(f"{root}/") and not SCRATCH.search(path)
        }
        folders = {os.path.dirname(path) for kind, path in predicted if kind == "write" and path}
        missed = {
            each
            for each in seen - predicted
            if (each[0], os.path.realpath(each[1])) not in predicted and each[1] not in folders
        }
        assert not missed, command
