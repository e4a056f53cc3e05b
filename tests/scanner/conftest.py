import json
import textwrap

import pytest
import yaml

HELP = """Usage: NAME [OPTION]... FILE...
Keep files safe.

  -f, --force             overwrite what is there
  -o, --output=FILE       write to FILE
      --color[=WHEN]      use colour
      --token=TOKEN       the API token
      --help              display this help and exit
"""


@pytest.fixture
def program(home, monkeypatch):
    """Puts a program on PATH that prints its help, or else its arguments."""
    (home / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{home}/bin", prepend=":")

    def program(name="vault", help=HELP, before=""):
        script = f'#!/bin/sh\n{before}\ncase "$*" in *--help) cat <<\'E\'\n{textwrap.dedent(help).replace("NAME", name)}\nE\n;; *) echo "$@";; esac\n'
        (home / "bin" / name).write_text(script)
        (home / "bin" / name).chmod(0o755)

    return program


@pytest.fixture
def scan(apexe):
    return lambda *words: json.loads(apexe("scan", *words, "--format", "json").stdout)


@pytest.fixture
def binding(home):
    return lambda id: yaml.safe_load((home / f".apexe/bindings/{id}.binding.yaml").read_text())[
        "bindings"
    ][0]
