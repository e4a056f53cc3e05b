"""Runs the manual's examples, each page in a project of its own.

A block with a file's name after its language is saved. `apx` blocks load and pass their tests,
`python` blocks run, and in `console` blocks each command prints what follows it, with … for any text.
"""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from apexe.runner.confinement import bubblewrap
from tests import tools_page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def shell(command):
    done = subprocess.run(
        command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, input=""
    )
    return done.returncode, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(project, page):
    if page.name == "sandbox.md" and not bubblewrap():
        pytest.skip("needs bubblewrap")
    text = page.read_text()
    for target in re.findall(r"\]\(([^):#]+)[^):]*\)", text):
        assert (page.parent / target).exists(), target
    for language, name, body in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.M | re.S):
        file = project / (name or f"example.{language}")
        file.write_text(body)
        if language == "apx" or name.endswith("policy.yaml"):
            status, output = shell(f"apexe policy test {file}")
            assert status == 0, output
        elif language == "python":
            status, output = shell(f"{sys.executable} {file}")
            assert status == 0, output
        for command, shown in re.findall(
            r"^\$ (.*)\n((?:[^$].*\n)*)", body * (language == "console"), re.M
        ):
            pattern = ".*".join(map(re.escape, shown.strip().split("…")))
            output = shell(command)[1].strip()
            assert re.fullmatch(pattern, output, re.S), f"{command}\n{output}"


def test_the_page_of_tools_is_up_to_date():
    assert tools_page.PAGE.read_text() == tools_page.page()
