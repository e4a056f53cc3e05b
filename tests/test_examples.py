import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize(
    ("name", "words"), [("library.py", "hello\nread "), ("observer.py", "2 apexe:secrets.apx:")]
)
def test_programs(project, name, words):
    assert (
        words
        in subprocess.run([sys.executable, EXAMPLES / name], capture_output=True, text=True).stdout
    )


@pytest.mark.parametrize("policy", sorted(EXAMPLES.rglob("*.apx")), ids=lambda path: path.name)
def test_policies(apexe, project, policy):
    done = apexe("policy", "test", policy)
    assert done.stdout.endswith(" passed, 0 failed\n"), done
