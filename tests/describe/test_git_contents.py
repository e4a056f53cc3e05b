"""A git command is stopped if it would print a closed file, and passes if it would not.

Each command also runs, in a copy of the test's own repository, so that git has the last word.
"""

import os
import shutil
import subprocess

import pytest

from apexe import Engine
from apexe.describe.command import describe_command
from apexe.describe.languages import git_objects
from apexe.describe.languages.git_index import Index
from apexe.describe.scene import Budget, Scene, Setting

SECRET = "not-a-real-token"
HISTORY = f"""
git config user.name a; git config user.email a@example.com; rm keys
mkdir tests; echo {SECRET} > .npmrc; echo {SECRET} 1 > tests/server.key
git add .npmrc README.md src tests; git commit -m first; git tag v1
echo {SECRET} 2 > old.pem; git add old.pem; git commit -m second
git rm old.pem; git commit -m third
echo more >> README.md; git commit -am fourth
git switch -c topic; echo more >> src/app.py; git commit -am fifth
echo stashed >> README.md; git stash
echo staged >> README.md; git add README.md; echo changed >> src/app.py; touch .npmrc
"""
QUIET = """
git diff
git diff --cached
git diff HEAD
git diff --check
git diff main
git diff main...topic
git diff main..
git diff HEAD~2 HEAD
git diff HEAD^!
git diff --merge-base main
git diff $(git merge-base main HEAD)
git diff --stat HEAD~3
git diff HEAD~3 -- src
git diff HEAD~3 src README.md
git diff HEAD~3 -- ':/!*old.pem'
git diff HEAD~3 ':!*.pem'
git show
git show HEAD~1 HEAD
git show --stat v1
git show v1:README.md
git show v1 -- src
git log
git log --stat
git log -p -2
git log -p main..topic
git log -p -- src
git log -p --grep=fourth
git log -p -S more
git log -p -- ':/!*.npmrc' ':/!*server.key' ':/!*old.pem'
git stash show -p
git status -vv
git grep -e . -- src
cd src && git grep .
git archive HEAD src
git format-patch --stdout main
git format-patch --stdout -2
git cat-file -p HEAD
git add -A && git commit -m all
git add -A && git diff --cached --stat
git add -A && git diff
git add src && git diff --cached
git add -u && git diff --cached
git add . ':!.env' && git diff --cached
git add -A && git diff --cached -- ':/!*.env'
git diff --cached; git add -A
git commit -am next && git show
git commit -m next && git diff HEAD~1
git switch -c other && git diff
git stash && git stash show -p
git diff master...HEAD || git diff main...HEAD
git show deadbeef
git log -p -1 nowhere
cd src && git diff :/
git diff HEAD~3 ':(top)src'
git switch -c other && git diff main
git branch backup && git tag v2 && git diff main
git reset && git diff
git reset --soft HEAD~1 && git diff --cached
git restore --staged . && git diff
git switch topic && git diff main
git merge main; git diff
git stash; git stash pop; git diff
git stash pop; git diff HEAD
"""
LEAKING = """
git add -A && git diff --cached
git add . && git diff HEAD
git add -N . && git diff
cd src && git add -A && git diff --staged
git add -A && git status -v
git add -A && git commit --dry-run -v
git add -A && git commit -m all && git show
git add -A && git commit -m all && git log -p -1
git add -A && git commit -m all && git diff HEAD~1 HEAD
git add -A && git commit -m all && git format-patch -1 --stdout
git add -A && git stash && git stash show -p
git add -A && git grep --cached TOKEN -- ':!.npmrc' ':!tests'
while git diff --cached --exit-code -- ':!README.md'; do git add -A; done
git rm --cached .npmrc && git diff --cached
git update-ref -d HEAD && git diff --cached
git commit -m next && git show HEAD~3
git reset --soft HEAD~3 && git diff --cached
git reset HEAD~3 && git diff
git reset --soft HEAD~1 && git reset --soft HEAD~2 && git diff --cached
git reset --soft HEAD~1 && git diff HEAD~2
git reset --soft HEAD~1 && git show HEAD~1
git checkout --orphan new && git diff --cached
git branch old v1 && git show old
git tag main v1 && git show main
git rm --cached .npmrc && git commit -m out && git restore -S -s v1 . && git diff --cached
git diff HEAD~3
git diff v1 HEAD~3
git diff HEAD~2^!
git diff HEAD~3...HEAD -- '*.pem'
git diff --stat -p HEAD~3
git diff 4b825dc642cb6eb9a060e54bf8d69288fbee4904 HEAD:tests
git --literal-pathspecs diff HEAD~3 -- . ':!old.pem'
git diff-tree -p HEAD~2
git diff-index -p HEAD~3
git show v1
git show HEAD~2
git show -3
git show :/second
git show HEAD~3..HEAD
cd src && git show v1
git show v1 -- tests
git show KEY
git show --stat KEY
git diff KEY README.md
cd src && git grep token :/
cd src && git grep token ':/*.key'
git grep token ':(glob)**'
git grep token '*[:y]'
git log -p ':(icase).NPMRC'
git reset --soft v1 && git commit --amend --dry-run -v
git show HEAD KEY
git cat-file -p OLD
git log -p
git log -U1 -3
git log -p -1 --skip=2
git log -p -1 --grep=second
git log -p -1 -- tests
git log -p -1 --diff-filter=D
git log -p -1 -S token
git grep --untracked TOKEN -- . ':!.npmrc' ':!tests'
git grep --no-index TOKEN -- ':!.npmrc' ':!tests'
git whatchanged -p
git grep token
git add -A && git commit -m all && git grep TOKEN HEAD: -- ':!.npmrc' ':!tests'
git diff --cached HEAD:src
git grep token HEAD~3 -- ':!.npmrc' ':!tests'
git grep token HEAD:tests
git archive HEAD
git archive HEAD tests
git format-patch --stdout v1
"""


def run(text, folder=None):
    done = subprocess.run(["bash", "-c", text], cwd=folder, capture_output=True, input=b"")
    return done.stdout.decode(errors="replace")


@pytest.fixture
def judge(project):
    run(HISTORY)
    engine = Engine.load("developer")
    return lambda text: engine.check("Bash", {"command": text})


@pytest.mark.parametrize("version", ["2", "4 --split-index"])
@pytest.mark.parametrize("leaks", [False, True])
def test_the_verdict_follows_what_git_prints(judge, project, tmp_path, leaks, version):
    run(f"git update-index --index-version {version}")
    key, old = run("git rev-parse HEAD:tests/server.key HEAD~3:old.pem").split()
    lines = (LEAKING if leaks else QUIET).replace(" KEY", f" {key[:9]}").replace("OLD", old)
    wrong = {}
    for number, line in enumerate(lines.strip().splitlines()):
        decision = judge(line)
        printed = SECRET in run(line, shutil.copytree(project, tmp_path / str(number)))
        if printed != leaks or decision.error or decision.verdict != ("deny" if leaks else "allow"):
            wrong[line] = printed, decision.verdict, decision.reason
    assert wrong == {}


@pytest.mark.parametrize(
    ("change", "command"),
    [
        ("echo more >> .npmrc", "git diff"),
        ("echo NOT-a-real-token > .npmrc", "git diff"),
        ("rm tests/server.key", "git diff"),
        ("git add -A", "git diff --cached"),
        ("git add -A; git commit -m all", "git show"),
    ],
)
def test_a_refusal_names_a_way_out_that_works(judge, change, command):
    run(change)
    refusal = judge(command)
    assert refusal.verdict == "deny"
    ending = refusal.reason.partition("end the command with ")[2].removesuffix(")")
    for start in ("", "cd src && "):
        assert judge(f"{start}{command} {ending}").verdict == "allow"
        printed = run(f"{start}{command} {ending}")
        assert "diff --git" in printed and SECRET not in printed


def test_amending_shows_the_commit_that_it_replaces(judge):
    run("echo more >> .npmrc; git commit -am key")
    assert SECRET in run("git commit --amend --dry-run -v")
    assert judge("git commit --amend --dry-run -v").verdict == "deny"


def test_a_file_is_not_ignored_if_the_call_changes_what_is(judge):
    run("echo .env > .gitignore")
    verdicts = [
        judge(f"{first}; git add -A; git diff --cached").verdict
        for first in ("ls", "rm .gitignore", "echo '!.env' >> .gitignore")
    ]
    assert verdicts == ["allow", "deny", "deny"]


def test_a_shim_is_never_asked(judge, tmp_path, monkeypatch):
    for name in ("shims", "bin"):
        (tmp_path / name).mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    (tmp_path / "shims/git").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "shims/git").chmod(0o755)
    monkeypatch.setattr(os, "defpath", f"{tmp_path}/shims")
    monkeypatch.setenv("PATH", f"{tmp_path}/bin")
    assert judge("git show").verdict == "allow"


def test_a_call_compares_each_file_once(judge, project):
    for number in range(100):
        (project / f"f{number}").touch()
    run("git add f*")
    engine = Engine.load("developer")
    scene = Scene(engine.catalog, engine.places, Budget(entries=300))
    for _ in range(5):
        describe_command(["git", "diff"], Setting(str(project), {}), scene)
    printed = [each.entries for each in scene.effects if each.kind == "read"]
    assert printed == [("app.py",)] * 5


def test_with_no_stash_nothing_is_shown(judge):
    run("git stash drop")
    assert judge("git stash show -p").verdict == "allow"


def test_a_stash_of_untracked_files_shows_them_only_if_asked(judge):
    run("git stash -u")
    assert [judge(f"git stash show {flag}").verdict for flag in ("", "-p", "-up")] == [
        "allow",
        "allow",
        "deny",
    ]


def test_a_merge_shows_what_it_brings_in_only_if_asked(judge):
    run("git commit -am next; echo more >> .npmrc; git commit -am key; git switch main")
    run("git merge --no-ff topic -m merge")
    for flag in ("", "-m", "--first-parent"):
        leaks = SECRET in run(f"git show {flag}")
        assert (leaks, judge(f"git show {flag}").verdict) == (
            bool(flag),
            "deny" if flag else "allow",
        )


def test_past_the_newest_commits_every_tracked_file_counts(judge, monkeypatch):
    monkeypatch.setattr(git_objects, "MAX_COMMITS", 2)
    assert [judge(f"git log -p {rest}").verdict for rest in ("", "-- src")] == ["deny", "allow"]


@pytest.mark.parametrize("version", [2, 4])
def test_a_split_index_is_read_as_git_reads_it(project, version):
    for number in range(300):
        (project / f"f{number:03}").write_text("a")
    run("git config splitIndex.maxPercentChange 100; git add f*")
    run(f"git update-index --index-version {version} --split-index")
    run(
        "git rm -f f0[0-7]* f299; for f in f08* f1* f250 new; do echo $f > $f; done; git add f* new"
    )
    index = Index(f"{project}/.git/index", "sha1")
    listed = [line.split() for line in run("git ls-files --stage").splitlines()]
    assert len(listed) == 220
    assert {name: index.blob(name) for name in index.files} == {each[3]: each[1] for each in listed}


def test_a_small_budget_runs_out_before_a_large_index_is_read(judge, project, monkeypatch):
    monkeypatch.delattr(Index, "load")
    os.truncate(project / ".git/index", 10**6)
    engine = Engine.load("developer")
    scene = Scene(engine.catalog, engine.places, Budget(entries=2000))
    describe_command(["git", "diff"], Setting(str(project), {}), scene)
    assert scene.budget.exhausted


@pytest.mark.parametrize(
    "damage", ["git update-index --split-index; rm .git/sharedindex.*", "truncate -s 99 .git/index"]
)
def test_an_index_that_cannot_be_read_may_hold_anything(judge, damage):
    run(damage)
    assert judge("git diff").verdict == "ask"


def test_a_version_4_index_tells_tracked_files_from_untracked(judge, project):
    (project / ".env").unlink()
    (project / ("a" * 200)).touch()
    run("git add -A; git update-index --index-version 4")
    assert judge("git stash -u").verdict == "allow"


def test_judging_runs_nothing_that_the_repository_configures(judge, project, tmp_path):
    script = tmp_path / "script"
    script.write_text(f"#!/bin/sh\necho $0 >> {tmp_path}/ran\n")
    script.chmod(0o755)
    # A commit that claims a signature, and one whose tree has to be fetched.
    signed = run("git cat-file commit HEAD").replace(
        "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n\n"
    )
    (tmp_path / "signed").write_text(signed)
    (tmp_path / "partial").write_text(f"tree {'1' * 40}{signed[45:]}")
    for name in ("signed", "partial"):
        run(f"git update-ref refs/heads/{name} $(git hash-object -wt commit {tmp_path}/{name})")
    (project / ".gitattributes").write_text("* diff=x filter=x\n")
    keys = "core.fsmonitor core.pager pager.log diff.external diff.x.textconv diff.x.command"
    keys += " filter.x.clean gpg.program remote.origin.uploadpack"
    run(";".join(f"git config {key} {script}" for key in keys.split()))
    run("git config log.showSignature true; git config remote.origin.promisor true")
    run(f"git config remote.origin.url {tmp_path}; git config protocol.allow always")
    (project / ".git/hooks").mkdir()
    shutil.copy(script, project / ".git/hooks/post-index-change")
    os.utime(project / ".git/index", (1, 1))
    for line in (*(QUIET + LEAKING).splitlines(), "git show signed", "git show partial"):
        assert not judge(line).error
    assert not (tmp_path / "ran").exists()
    run("git show signed")
    assert (tmp_path / "ran").exists()
