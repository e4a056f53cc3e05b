"""The installed hook as a whole process, beside other guards with their default rules."""

import json
import os
import subprocess

from apexe.hosts import host_named
from apexe.hosts.settings import Scope
from tests.bench.harness import Row, peer_package, peer_venv, race, scratch_project
from tests.bench.shell import COMPOUND


def peers():
    found = {"bashgate": f"{peer_venv('bashgate', 'bashgate==0.2.0')}/bashgate hook"}
    found["nah"] = (
        f"{peer_venv('nah', 'nah==0.11.0')}/python -c 'from nah.hook import main; main()'"
    )
    if folder := peer_package("cc-safety-net", "cc-safety-net@2.4.5"):
        found["cc-safety-net"] = f"{folder}/cc-safety-net hook --claude-code"
    return found


def payload(command):
    return json.dumps(
        host_named("claude").probe(command) | {"cwd": os.getcwd(), "session_id": "s"}
    ).encode()


def hook(command, text):
    return lambda: subprocess.run(
        command, shell=True, input=payload(text), capture_output=True, check=True
    )


def measure():
    commands = peers()
    with scratch_project() as project:
        subprocess.run(
            ["apexe", "install", "claude", "--policy", "developer"], check=True, capture_output=True
        )
        commands["apexe"] = host_named("claude").installed(Scope(str(project.parent)))
        for what, text in (("`git status`", "git status"), ("a compound command", COMPOUND)):
            times = race({name: hook(command, text) for name, command in commands.items()})
            ours, fastest = times.pop("apexe"), min(times, key=times.get)
            yield Row(f"hook, {what}", ours, fastest, times[fastest], 2)
