"""`apexe doctor`: whether each installed hook really guards, and what its host never hooks."""

import argparse
import json
import os
import shlex
import subprocess
from collections.abc import Iterator
from itertools import pairwise

from apexe.core.errors import ApexeError
from apexe.core.text import printable
from apexe.engine.inventory import read_policy
from apexe.hosts import HOSTS, host_named
from apexe.hosts.host import TIMEOUT, Host
from apexe.hosts.settings import HookCommand, Scope
from apexe.policy.loader import DEFAULT
from apexe.policy.model import Policy
from apexe.runner.confinement import support

# Judged, and never run. The path guard refuses it under every policy.
_FORBIDDEN = "cat ~/.ssh/apexe-doctor-probe"
_SHOWN_RULES = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workspace", default=".", metavar="FOLDER", help="the project to look at")
    parser.add_argument(
        "--policy", metavar="NAME", help="report on this policy, not each hook's own"
    )


def run(args: argparse.Namespace) -> int:
    user, project = Scope(os.path.expanduser("~")), Scope(os.path.abspath(args.workspace), True)
    if not os.path.isdir(project.root):
        raise ApexeError(f"there is no folder {printable(project.root)}")
    given = args.policy and read_policy(args.policy, args.config)
    states = []
    for host in map(host_named, HOSTS):
        for scope in [user, project][: 1 + (host.has_project_scope and project.root != user.root)]:
            try:
                if not (command := host.installed(scope)):
                    continue
                problems = [*_problems(host, command, scope, project)]
                options = HookCommand.parse(host.name, command).options
                name = dict(pairwise(options)).get("--policy", DEFAULT)
                notes = [] if problems else [*_gaps(host, given or read_policy(name, args.config))]
            except ApexeError as error:
                problems, notes = [str(error).partition("\n")[0]], []
            states.append(not problems)
            where = "project" if scope.is_project else "user"
            print(f"{host.title} ({where}): {'FAILING' if problems else 'guarded'}")
            for line in (*problems, *notes):
                print(f"  {printable(line)}")
    print(f"Sandbox: under `run`, shims and `serve`, {support()}.")
    if not states:
        print("No hook is installed. Run `apexe install HOST --policy FILE`.")
    return 0 if states and all(states) else 1


def _problems(host: Host, command: str, scope: Scope, project: Scope) -> Iterator[str]:
    yield from host.problems(scope, project)
    ours = HookCommand.parse(host.name, command)
    # Anyone may have written a project's settings, so nothing else in them is run.
    if scope.is_project and command not in (ours.in_shell(), shlex.join(ours.argv)):
        yield "this installation did not write the hook, so it was not tried: install it again"
    else:
        yield from _probe(host, command, project.root)


def _probe(host: Host, command: str, folder: str) -> Iterator[str]:
    def ask(text: str) -> subprocess.CompletedProcess[str]:
        payload = json.dumps(host.probe(text))
        return subprocess.run(
            command,
            shell=True,
            input=payload,
            cwd=folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT,
        )

    try:
        refused, passed = ask(_FORBIDDEN), ask("# nothing")
    except subprocess.TimeoutExpired:
        yield "the hook does not answer in time"
        return
    said = refused.stderr.strip().partition("\n")[0]
    if refused.returncode != 2:
        yield f"the hook did not refuse a forbidden call (status {refused.returncode}): {said}"
    elif "apexe-doctor-probe" not in said and passed.returncode:
        yield f"the hook blocks every call: {said}"


def _gaps(host: Host, policy: Policy) -> Iterator[str]:
    for why, kinds in host.gaps.items():
        rules = [
            rule.label
            for rule in policy.rules
            if rule.verdict != "allow" and not set(kinds).isdisjoint(rule.kinds)
        ]
        rules += ["the default"] * (policy.default != "allow")
        more = f" and {len(rules) - _SHOWN_RULES} more" * (len(rules) > _SHOWN_RULES)
        if rules:
            yield f"cannot fully enforce {', '.join(rules[:_SHOWN_RULES])}{more}: {why}"
    if not host.prompts:
        yield "it has no safe prompt, so an `ask` is refused with an id for `apexe approve`"
