"""The flags of every command that judges calls. All of them end up in one policy model."""

import argparse
import os
from collections.abc import Collection, Iterable

from apexe.catalog.modules import Module
from apexe.core.call import Caller
from apexe.core.errors import ApexeError
from apexe.engine import Engine
from apexe.engine.inventory import read_policy
from apexe.engine.stages import chain_specs
from apexe.policy.loader import DEFAULT
from apexe.policy.model import Policy, StageSpec

_SWITCHES = {
    "no_logging": "failure_log",
    "no_circuit_breaker": "circuit_breaker",
    "no_retry": "retry",
}
# What `--acl` means on its own: the ACL and the path guard decide, as they do in Rust apexe.
_ACL_ONLY = "apexe:permissive.apx"


def add_engine_options(parser: argparse.ArgumentParser, only: Collection[str] = ()) -> None:
    # With no default here, a flag may stand on either side of a subcommand.
    for flag, value, text in (
        ("--policy", "NAME", f"a policy file, else a shipped policy ({DEFAULT})"),
        ("--workspace", "FOLDER", "the project's folder (the current one)"),
        ("--bindings-dir", "FOLDER", "where the modules are (~/.apexe/bindings)"),
        ("--acl", "FILE", "an acl.yaml to apply as well, or alone if there is no --policy"),
    ):
        if flag in only or not only:
            parser.add_argument(flag, metavar=value, help=text, default=argparse.SUPPRESS)


def add_hook_options(parser: argparse.ArgumentParser) -> None:
    add_engine_options(parser, ("--policy", "--workspace"))
    add_caller_options(parser)


def hook_words(args: argparse.Namespace) -> list[str]:
    usual = {"policy": None, "workspace": None, "caller": "local", "roles": ""}
    given = {name: getattr(args, name, None) for name in usual}
    return [
        word
        for name, value in given.items()
        if value != usual[name]
        for word in (f"--{name}", str(value))
    ]


def add_serving_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--name", default="apexe", help="the server's name (apexe)")
    add("--prefix", metavar="TEXT", help="serve only the modules whose id starts with this")
    add("--tags", metavar="A,B", help="serve only the modules that have all of these tags")
    add("--enable-approval", action="store_true", help="also ask where a binding requires approval")
    for switch, stage in _SWITCHES.items():
        add(f"--{switch.replace('_', '-')}", action="store_true", help=f"leave out `{stage}`")
    add("--trace", action="store_true", help="export OpenTelemetry traces, as OTEL_* says")
    add("--no-log-arguments", action="store_true", help="accepted; arguments are never logged")


def add_caller_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--caller", metavar="ID", default="local", help="`caller.id` (local)")
    parser.add_argument("--roles", metavar="A,B", default="", help="`caller.roles`")


def caller(args: argparse.Namespace) -> Caller:
    return Caller.from_flags(args.caller, args.roles)


def load_engine(
    args: argparse.Namespace, modules: Iterable[Module] | None = None, guarded: Iterable[str] = ()
) -> Engine:
    workspace = getattr(args, "workspace", ".")
    name = getattr(args, "policy", _ACL_ONLY if hasattr(args, "acl") else DEFAULT)
    policy = _with_flags(read_policy(name, args.config), args)
    prefix, tags = getattr(args, "prefix", None) or "", getattr(args, "tags", None)
    wanted = set() if tags is None else set(map(str.strip, tags.split(",")))
    if "" in wanted:
        raise ApexeError("--tags has an empty tag")
    engine = Engine(
        policy,
        workspace,
        args.config,
        modules,
        offers=lambda module: module.id.startswith(prefix) and wanted <= set(module.tags),
    )
    engine.services.own_paths.update(guarded)
    return engine


def _with_flags(policy: Policy, args: argparse.Namespace) -> Policy:
    given = {name for name, value in vars(args).items() if value}
    dropped = {stage: switch for switch, stage in _SWITCHES.items() if switch in given}
    if not dropped and given.isdisjoint({"acl", "enable_approval"}):
        return policy
    specs = chain_specs(policy)
    for spec in specs:
        if spec.required and spec.name in dropped:
            flag = dropped[spec.name].replace("_", "-")
            raise ApexeError(f"--{flag} would drop a stage that {spec.position} requires")
    specs = [spec for spec in specs if spec.name not in dropped]
    if "acl" in given:
        stage = StageSpec("acl", {"file": os.path.abspath(args.acl)})
        # A plain `acl` takes the file. Beside any other, it is a stage of its own.
        plain = [
            n
            for n, each in enumerate(specs)
            if each.name == "acl" and not (each.options or each.condition)
        ]
        at = plain[0] if plain else [spec.name for spec in specs].index("path_guard")
        specs[at : at + len(plain[:1])] = [stage]
    if "enable_approval" in given:
        if all(spec.name != "approval" for spec in specs):
            raise ApexeError("--enable-approval needs an `approval` stage in the policy's chain")
        specs = [
            spec._replace(options={**spec.options, "bindings": True})
            if spec.name == "approval"
            else spec
            for spec in specs
        ]
    return policy._replace(chain=tuple(specs))
