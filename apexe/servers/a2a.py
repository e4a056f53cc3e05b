"""Modules as the skills of an A2A agent, for clients of 1.0 and 0.3."""

import asyncio
import json
from typing import Any

from a2a import types
from a2a.helpers import (
    get_data_parts,
    get_text_parts,
    new_data_part,
    new_task_from_user_message,
    new_text_part,
)
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.context import ServerCallContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.routes.common import DefaultServerCallContextBuilder
from a2a.server.tasks import InMemoryTaskStore, TaskStore, TaskUpdater
from google.protobuf.json_format import MessageToDict
from starlette.requests import Request
from starlette.routing import BaseRoute

from apexe import __version__
from apexe.core.call import Caller
from apexe.core.errors import CallError, InvalidCall, Refused
from apexe.servers.live import Live
from apexe.servers.results import error_text, result_fields

_KEPT_SECONDS = 1


class _WithCaller(DefaultServerCallContextBuilder):
    def build(self, request: Request) -> ServerCallContext:
        context = super().build(request)
        context.state["caller"] = request.user.caller
        return context


class _Tasks(TaskStore):
    """Each caller's own, in the state that replicas share."""

    def __init__(self, live: Live) -> None:
        self.tasks = live.engine.state.tasks

    async def save(self, task: types.Task, context: ServerCallContext) -> None:
        await asyncio.to_thread(
            self.tasks.put, context.user.user_name, task.id, task.SerializeToString()
        )

    async def get(self, task_id: str, context: ServerCallContext) -> types.Task | None:
        content = await asyncio.to_thread(self.tasks.get, context.user.user_name, task_id)
        return types.Task.FromString(content) if content else None

    async def delete(self, task_id: str, context: ServerCallContext) -> None:
        await asyncio.to_thread(self.tasks.put, context.user.user_name, task_id, None)

    async def list(
        self, params: types.ListTasksRequest, context: ServerCallContext
    ) -> types.ListTasksResponse:
        # The SDK's own store knows how to filter, sort and page.
        loaded = InMemoryTaskStore(use_copying=False)
        for content in await asyncio.to_thread(self.tasks.newest, context.user.user_name):
            await loaded.save(types.Task.FromString(content), context)
        return await loaded.list(params, context)


class _Executor(AgentExecutor):
    def __init__(self, live: Live, timeout: float) -> None:
        self.live = live
        self.timeout = timeout

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.message
        task = context.current_task
        if task is None:
            task = new_task_from_user_message(context.message)
            if "skillId" in context.metadata:
                task.history[0].metadata["skillId"] = context.metadata["skillId"]
            await event_queue.enqueue_event(task)
        updates = TaskUpdater(event_queue, task.id, task.context_id)
        await updates.start_work()
        try:
            # A later message only repeats the first call, so it cannot answer an `ask`.
            skill, args = _requested(task.history[0])
            engine = self.live.engine
            call = engine.new_call(
                skill, args, caller=context.call_context.state["caller"], surface="a2a"
            )
            async with asyncio.timeout(self.timeout):
                result = await self.live.submit(engine, call)
        except TimeoutError:
            await updates.failed(
                updates.new_agent_message(
                    [new_text_part(f"[ModuleTimeout] no end within {self.timeout:g} s")]
                )
            )
        except CallError as error:
            end = updates.reject if isinstance(error, Refused) else updates.failed
            end = updates.requires_input if error.code == "APPROVAL_PENDING" else end
            await end(updates.new_agent_message([new_text_part(error_text(error))]))
        else:
            await updates.add_artifact(
                [new_data_part(result_fields(result, call.trace_id))], name="result"
            )
            await updates.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await TaskUpdater(event_queue, context.task_id or "", context.context_id or "").cancel()


def _requested(message: types.Message) -> tuple[str, Any]:
    skill = MessageToDict(message.metadata).get("skillId")
    if not isinstance(skill, str):
        raise InvalidCall("name a skill in the message's `metadata.skillId`")
    try:
        data = get_data_parts(message.parts)
        return skill, _whole_numbers(data[0]) if data else json.loads(
            "".join(get_text_parts(message.parts)) or "{}"
        )
    except (ValueError, RecursionError):
        raise InvalidCall("send the arguments as a data part, or as JSON in a text part") from None


def _whole_numbers(value: Any) -> Any:
    """A data part carries every number as a float."""
    if isinstance(value, float) and value.is_integer():
        if abs(value) >= 2**53:
            raise InvalidCall("a number this large is rounded in a data part; send it as text")
        return int(value)
    if isinstance(value, dict):
        return {key: _whole_numbers(each) for key, each in value.items()}
    return [*map(_whole_numbers, value)] if isinstance(value, list) else value


def a2a_routes(
    live: Live, name: str, url: str, timeout: float, caller: Caller | None, secured: bool
) -> list[BaseRoute]:
    """The card is public. With one known `caller`, it leaves out what that one can never use."""

    def card() -> types.AgentCard:
        engine = live.engine
        modules = engine.usable_modules(caller, "a2a") if caller else engine.modules.values()
        bearer = types.SecurityScheme(
            http_auth_security_scheme=types.HTTPAuthSecurityScheme(scheme="bearer")
        )
        return types.AgentCard(
            name=name,
            description="Runs command-line programs under a policy.",
            version=__version__,
            supported_interfaces=[
                types.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version=each)
                for each in ("1.0", "0.3")
            ],
            capabilities=types.AgentCapabilities(streaming=True),
            security_schemes={"token": bearer} if secured else {},
            security_requirements=[types.SecurityRequirement(schemes={"token": types.StringList()})]
            * secured,
            default_input_modes=["application/json", "text/plain"],
            default_output_modes=["application/json"],
            skills=[
                types.AgentSkill(
                    id=each.id,
                    name=each.id,
                    description=each.description or each.id,
                    tags=each.tags or ["cli"],
                )
                for each in modules
            ],
        )

    async def current(_: types.AgentCard) -> types.AgentCard:
        return card()

    # The SDK would keep a task that waits for a person in memory for ever. It is in the store.
    handler = DefaultRequestHandler(
        _Executor(live, timeout), _Tasks(live), card(), interrupted_task_timeout=_KEPT_SECONDS
    )
    return [
        *create_agent_card_routes(card(), current),
        *create_jsonrpc_routes(handler, "/", _WithCaller(), enable_v0_3_compat=True),
    ]
