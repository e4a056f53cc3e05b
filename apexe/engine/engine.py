"""One loaded policy, and the only way from a surface to an endpoint."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

from apexe.cache import Cache
from apexe.catalog.installed import all_modules, build_catalog, search_path
from apexe.catalog.modules import Module
from apexe.catalog.overlays import overlay_files
from apexe.config import Config, config_file
from apexe.core import signals
from apexe.core.call import Call, Caller, Mode, Next, Result
from apexe.core.chain import compose
from apexe.core.decision import Decision
from apexe.core.effects import Effect
from apexe.core.errors import CallError, Refused
from apexe.core.frozen import FrozenDict
from apexe.core.middleware import Services
from apexe.describe.scene import Budget
from apexe.describe.tool_map import canonical_tool, load_tool_table
from apexe.engine.describer import Describer
from apexe.engine.inventory import find_places, own_paths, read_policy
from apexe.engine.loop import block_on, blocking, off_loop
from apexe.engine.stages import build_stages, chain_specs
from apexe.engine.watch import Watch
from apexe.policy import loader
from apexe.policy.judge import Judge
from apexe.policy.model import Policy, StageSpec
from apexe.policy.run_patterns import run_matcher
from apexe.runner.environment import scrubbed
from apexe.state import open_state
from apexe.state.trail import AuditTrail, open_trail

if TYPE_CHECKING:
    from apexe.engine.sandboxing import Sandboxing
    from apexe.policy.acl_file import AclFile

_Path = str | os.PathLike[str]


class Engine:
    def __init__(
        self,
        policy: Policy,
        workspace: _Path = ".",
        config: Config | None = None,
        modules: Iterable[Module] | None = None,
        offers: Callable[[Module], bool] = lambda module: True,
    ) -> None:
        self.policy = policy
        self.config = config = config or Config.load()
        self.places = places = find_places(workspace)
        found = list(all_modules(config, places.workspace) if modules is None else modules)
        installed = cache(lambda binary: os.path.isabs(binary) and os.access(binary, os.X_OK))
        self._known_ids = {each.id for each in found}
        self._acls: list[AclFile] = []
        self.modules = {
            each.id: each
            for each in sorted(found, key=lambda each: each.id)
            if installed(each.binary) and offers(each)
        }
        self.catalog = build_catalog(config, found)
        load_tool_table(Cache(config.cache_dir))
        self.state = open_state(config.state_location)
        self._environment = FrozenDict(os.environ)
        self._module_environment = FrozenDict(
            scrubbed(os.environ), PATH=search_path(places.workspace)
        )
        self.judge = Judge(policy, places, self.catalog)
        self._describer = Describer(self.modules, policy.maps, self.catalog, places)
        self.services = Services(
            places,
            policy.digest,
            lambda call: call.ledger.judged or self.judge.decide(call),
            self._recheck,
            self.state.approvals,
            self._open_trail,
            self._load_acl,
            self.state.limits,
            run_matcher(places, self.catalog),
            _Confiner(self),
            own_paths(policy, config),
            config.additional_denied_paths,
            config.allowed_paths,
        )
        self.specs = chain_specs(policy)
        self._trails: set[str] = set()
        fixed = set(self.services.own_paths)
        self.stages = build_stages(policy, self.specs, self.services, Cache(config.cache_dir))
        sources = [*policy.files, loader.MANAGED, config_file(), config.bindings_dir]
        sources += [*config.overlay_folders, *overlay_files(config.overlay_folders)]
        self._watch = Watch(
            [*sources, *self.services.own_paths - fixed - self._trails], policy.read_ns
        )
        self._given = config, modules, offers
        judging = [stage for stage in self.stages if not stage.middleware.wraps_execution]
        self._judging_waits = any(stage.middleware.waits for stage in judging)
        self._running = compose(self.stages, self._describe, self._execute)
        self._judging = compose(judging, self._describe, _stand_aside)
        signals.policy_loaded.emit(self)

    @classmethod
    def load(
        cls,
        policy: _Path = loader.DEFAULT,
        workspace: _Path = ".",
        *,
        config: Config | None = None,
        modules: Iterable[Module] | None = None,
    ) -> "Engine":
        """`policy` is a file, else a shipped policy. Raises LoadError if it cannot be used."""
        config = config or Config.load()
        return cls(read_policy(os.fspath(policy), config), workspace, config, modules)

    def changed(self) -> bool:
        """Whether a file that it was loaded from has been edited since."""
        return self._watch.changed()

    def accept_changes(self) -> None:
        """From now on, only a further edit counts as a change."""
        self._watch = Watch(self._watch.stamps, time.time_ns())

    def reloaded(self) -> "Engine":
        """A new engine from the same files. Raises LoadError if they no longer load."""
        policy = read_policy(self.policy.name, self.config)
        return type(self)(policy, self.places.workspace, *self._given)

    def new_call(
        self,
        tool: str,
        args: Any = None,
        *,
        mode: Mode = "run",
        cwd: _Path | None = None,
        env: Mapping[str, str] | None = None,
        surface: str = "library",
        **fields: Any,
    ) -> Call:
        """A call for `submit`. `fields` are its `caller`, `approver` and `endpoint`."""
        tool, args = canonical_tool(tool, args, surface)
        workspace = self.places.workspace
        # The empty string is a folder that is not known.
        folder = (
            workspace if cwd is None else cwd and os.path.normpath(os.path.join(workspace, cwd))
        )
        if env is None:
            env = self._module_environment if tool in self.modules else self._environment
        return Call.new(
            tool, args, cwd=os.fspath(folder), env=env, mode=mode, surface=surface, **fields
        )

    async def call(self, tool: str, args: Any = None, **fields: Any) -> Result:
        """Run a module through the chain. Raises Refused if it is stopped, Failed if it breaks."""
        return await self.submit(self.new_call(tool, args, **fields))

    def check(self, tool: str, args: Any = None, **fields: Any) -> Decision:
        """What would happen to the call. Nothing runs, and nothing is recorded."""
        return block_on(self.acheck(tool, args, **fields), self._judging_waits)

    async def acheck(self, tool: str, args: Any = None, **fields: Any) -> Decision:
        return await self.decide(self.new_call(tool, args, mode="dry", **fields))

    def admit(self, tool: str, args: Any = None, **fields: Any) -> Decision:
        """For a caller that runs the tool itself. Raises Refused unless it may go ahead."""
        return block_on(self.aadmit(tool, args, **fields), self._judging_waits)

    async def aadmit(self, tool: str, args: Any = None, **fields: Any) -> Decision:
        decision: Decision = (
            await self.submit(self.new_call(tool, args, mode="host", **fields))
        ).value
        return decision

    async def decide(self, call: Call) -> Decision:
        try:
            decision = (await self.submit(call)).value
        except CallError as error:
            refusal = error.decision if isinstance(error, Refused) else None
            return (
                refusal
                if refusal and refusal.verdict == "deny"
                else Decision("deny", cause=error.reason)
            )
        if not isinstance(decision, Decision):
            return Decision("deny", cause="a stage answered this call itself, so it was not judged")
        return decision

    def submit_and_wait(self, call: Call) -> Result:
        """`submit`, for a call with a launcher that needs no event loop."""
        return block_on(self.submit(call), any(stage.middleware.waits for stage in self.stages))

    async def submit(self, call: Call) -> Result:
        """Take a call through the chain."""
        started, real, inline = time.perf_counter(), not call.dry_run, blocking.get()
        if real:
            signals.call_received.emit(call)
        # Most calls are quick to describe, and a thread would cost more than they do.
        budget = Budget() if inline else Budget(text=2**16, words=2000, commands=200, entries=2000)
        described = self._describe(call, budget)
        if budget.exhausted and not inline:
            described = await off_loop(self._describe_and_judge, call)
        try:
            result = await (self._running if call.mode == "run" else self._judging)(described)
        except CallError as error:
            signal = signals.call_refused if isinstance(error, Refused) else signals.call_failed
            if real:
                signal.emit(described, error=error, seconds=time.perf_counter() - started)
            raise
        except BaseException:
            if real:
                cancelled = CallError("the call was cancelled", code="CANCELLED")
                signals.call_failed.emit(
                    described, error=cancelled, seconds=time.perf_counter() - started
                )
            raise
        if real:
            signals.call_finished.emit(
                described, result=result, seconds=time.perf_counter() - started
            )
        return result

    def effects_of(self, tool: str, args: Any = None, **fields: Any) -> tuple[Effect, ...]:
        """What the call would do, whatever the policy says of it."""
        return self._describe(self.new_call(tool, args, mode="dry", **fields)).effects

    def usable_modules(self, caller: Caller, surface: str, after: str = "") -> Iterator[Module]:
        """The modules that `may_call`, in order of id."""
        for name, module in self.modules.items():
            if name > after and self.may_call(name, caller=caller, surface=surface):
                yield module

    @cached_property
    def enforcing(self) -> list[StageSpec]:
        """The `acl` stages that do more than observe."""
        return [
            each
            for each in self.specs
            if each.name == "acl" and each.options.get("mode") != "observe"
        ]

    @cached_property
    def path_guard(self) -> Any:
        return next(stage.middleware for stage in self.stages if stage.name == "path_guard")

    def may_call(self, tool: str, **fields: Any) -> bool:
        """Whether some arguments could get a call of this tool through."""
        if all(spec.condition for spec in self.enforcing):
            return True
        call = self.new_call(tool, mode="dry", **fields)
        barred = any(acl.ruling(call, True).verdict == "deny" for acl in self._acls)
        return not (barred or self.judge.never_allows(self._describer.outline(call)))

    def _describe(self, call: Call, budget: Budget | None = None) -> Call:
        call = self._describer.describe(call, budget)
        if not call.dry_run:
            signals.call_described.emit(call)
        return call

    def _describe_and_judge(self, call: Call) -> Call:
        call = self._describe(call)
        call.ledger.judged = self.judge.decide(call)
        return call

    async def _recheck(self, call: Call) -> Decision:
        """Only the guards look again: the call has already been rewritten and recorded."""
        guards = [
            stage
            for stage in self.stages
            if stage.middleware.role == "guards" and not stage.middleware.wraps_execution
        ]
        fresh = await off_loop(self._describer.describe, call)
        again = fresh._replace(mode="dry")
        again.ledger.described = again.substance
        try:
            decision: Decision = (await compose(guards, self._describe, _stand_aside)(again)).value
        except Refused as refusal:
            return refusal.decision or Decision("deny", cause=refusal.reason)
        return decision

    async def _execute(self, call: Call) -> Result:
        return await (call.endpoint or call.launcher or self._run_module)(call)

    @cached_property
    def _run_module(self) -> Next:
        from apexe.engine.execution import run_module

        return partial(run_module, self.modules, self.config)

    def _open_trail(self, path: str | None, **options: Any) -> AuditTrail:
        path = os.path.abspath(path or self.config.audit_log)
        self._trails |= {path, f"{path}.lock"}
        self.services.own_paths |= self._trails
        return open_trail(path, **options)

    def _load_acl(self, path: str) -> "AclFile":
        from apexe.policy.acl_file import AclFile

        self.services.own_paths.add(os.path.abspath(path))
        self._acls.append(AclFile(path, self._known_ids))
        return self._acls[-1]


class _Confiner:
    """Loads the sandbox on first use, since hooks and dry runs never need it."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @cached_property
    def sandboxing(self) -> "Sandboxing":
        from apexe.engine.sandboxing import Sandboxing

        engine = self.engine
        return Sandboxing(engine.places, engine.judge, bool(engine.enforcing), engine.path_guard)

    def problem(self) -> str:
        from apexe.runner.confinement import bubblewrap

        return "" if bubblewrap() else "bubblewrap is missing here, or may not make namespaces"

    async def confine(self, call: Call, network: bool, prefix: Sequence[str]) -> object | None:
        return await self.sandboxing.confine(call, network, prefix)


async def _stand_aside(call: Call) -> Result:
    return Result(value=call.ledger.decision)
