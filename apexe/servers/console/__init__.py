"""The console: a page on which a person sees, tries and approves what agents do."""

import json
import os
import time
from collections import deque
from dataclasses import asdict
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from apexe.catalog.schema import public_schema
from apexe.core import signals
from apexe.core.call import Answer, Call, Caller
from apexe.core.errors import ApexeError, CallError
from apexe.engine.requests import read_request
from apexe.policy.printer import spell_condition
from apexe.servers.api import as_json
from apexe.servers.auth import Authenticator, Jwt, Token, Unauthenticated
from apexe.servers.live import Live
from apexe.servers.results import error_text, result_fields

_STATIC = os.path.join(os.path.dirname(__file__), "static")
_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'"}
APPROVER_ROLE = "approver"


class Console:
    def __init__(self, live: Live, authenticator: Authenticator, approver: Token) -> None:
        self.live = live
        self.authenticator = authenticator
        self.approver = approver
        self.decisions: deque[dict[str, Any]] = deque(maxlen=100)
        for outcome in ("finished", "refused", "failed"):
            getattr(signals, f"call_{outcome}").connect(partial(self.observe, outcome))

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/explorer", self.page),
            Mount("/explorer/static", StaticFiles(directory=_STATIC)),
            Route("/explorer/state", self.state),
            Route("/explorer/call", self.call, methods=["POST"]),
            Route("/explorer/approver/activity", self.activity),
            Route("/explorer/approver/{id}", self.answer, methods=["POST"]),
        ]

    def observe(self, outcome: str, call: Call, seconds: float, **details: Any) -> None:
        error = details.get("error")
        deciding = (getattr(error, "decision", None) or call.ledger.decision).deciding
        verdict = (
            "ask"
            if getattr(error, "code", "") == "APPROVAL_PENDING"
            else "deny"
            if outcome == "refused"
            else "allow"
        )
        rule = deciding.rule if deciding else getattr(error, "stage", "")
        self.decisions.appendleft(
            {
                "time": time.time(),
                "caller": call.caller.id[:200],
                "tool": call.tool[:200],
                "verdict": verdict,
                "rule": rule,
                "id": call.trace_id,
            }
        )

    async def page(self, request: Request) -> Response:
        return FileResponse(f"{_STATIC}/index.html", headers=_HEADERS)

    async def state(self, request: Request) -> Response:
        engine, caller = self.live.engine, request.user.caller
        chain = [
            {
                "name": spec.name,
                "options": spec.options,
                "when": spec.condition and spell_condition(spec.condition),
            }
            for spec in engine.specs
        ]
        modules = [
            {
                "id": each.id,
                "description": each.description,
                "schema": public_schema(each.input_schema),
            }
            for each in engine.usable_modules(caller, "http")
        ]
        about = {
            "policy": engine.policy.name,
            "digest": engine.policy.digest,
            "error": self.live.error,
        }
        return as_json(
            about
            | {
                "workspace": engine.places.workspace,
                "caller": caller.id,
                "chain": chain,
                "modules": modules,
            }
        )

    async def call(self, request: Request) -> Response:
        try:
            tool, args, _ = read_request(json.loads(await request.body()))
            engine = self.live.engine
            call = engine.new_call(tool, args, caller=request.user.caller, surface="http")
            return as_json(result_fields(await self.live.submit(engine, call), call.trace_id))
        except (ValueError, RecursionError) as error:
            return as_json({"error": f"this request cannot be read: {error}"}, 400)
        except CallError as error:
            return as_json({"refusal": error_text(error), "code": error.code})

    async def person(self, request: Request) -> tuple[Caller, bool]:
        """Who is looking, and whether they may answer a question that names no roles."""
        header = request.headers.get("authorization", "")
        try:
            return await self.approver.identify(header), True
        except Unauthenticated:
            if not isinstance(self.authenticator, Jwt):
                raise
        person = await self.authenticator.identify(header)
        return person, APPROVER_ROLE in person.roles

    async def activity(self, request: Request) -> Response:
        try:
            person, general = await self.person(request)
            waiting = [
                each
                for each in self.live.engine.state.approvals.pending()
                if general or each.may_answer(person, general)
            ]
        except (Unauthenticated, ApexeError) as error:
            return as_json(
                {"error": str(error)}, 401 if isinstance(error, Unauthenticated) else 503
            )
        pending = [
            asdict(each) | {"answerable": each.may_answer(person, general)} for each in waiting
        ]
        return as_json({"pending": pending, "decisions": [*self.decisions] * general})

    async def answer(self, request: Request) -> Response:
        approvals, id = self.live.engine.state.approvals, request.path_params["id"]
        try:
            person, general = await self.person(request)
            granted = json.loads(await request.body())["granted"] is True
            waiting = next((each for each in approvals.pending() if each.id == id), None)
            if waiting and not waiting.may_answer(person, general):
                return as_json(
                    {"error": "you may not answer this: it is your own call, or you lack the role"},
                    403,
                )
            if waiting and approvals.answer(id, Answer(granted, person.id)):
                return as_json({"granted": granted})
        except (Unauthenticated, ApexeError) as error:
            return as_json(
                {"error": str(error)}, 401 if isinstance(error, Unauthenticated) else 503
            )
        except (ValueError, LookupError, TypeError, RecursionError):
            return as_json({"error": 'send {"granted": true} or {"granted": false}'}, 400)
        return as_json({"error": "this call no longer waits"}, 404)
