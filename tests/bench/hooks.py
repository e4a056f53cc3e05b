"""The installed hook as a whole process, beside other guards with their default rules."""

import json
import marshal
import os
import socket
import subprocess
from pathlib import Path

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


def memory_after(calls, folder):
    """The resident's megabytes after that many more calls."""
    [name] = [each.name for each in folder.iterdir() if each.is_socket()]
    for number in range(calls):
        with socket.socket(socket.AF_UNIX) as link:
            link.connect(str(folder / name))
            request = (
                ["hook", "claude", "--policy", "developer"],
                os.getcwd(),
                dict(os.environb),
                payload(f"cat src/{number}/a"),
            )
            link.sendall(marshal.dumps(request))
            link.shutdown(socket.SHUT_WR)
            assert marshal.loads(link.recv(4096))[0] == 0
    found = subprocess.run(["pgrep", "-nf", r"client\.py resident"], capture_output=True, text=True)
    return int(Path(f"/proc/{int(found.stdout)}/statm").read_text().split()[1]) * 4096 / 2**20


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
        sizes = [memory_after(50_000, project.parent / ".apexe/run") for _ in range(2)]
        print(
            "\nThe resident process holds {:.0f} MB after 50,000 calls, and {:.0f} MB after 100,000.".format(
                *sizes
            )
        )
