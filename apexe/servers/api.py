"""The routes that every network server has: its health, and the chain for tools run elsewhere."""

import json
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from apexe import __version__
from apexe.core.decision import Decision
from apexe.core.errors import CallError, Refused
from apexe.engine.requests import read_request
from apexe.servers.live import Live

_TEXT = {"type": "string"}
_REQUEST = {
    "type": "object",
    "properties": {
        "command": _TEXT | {"description": "Shell text. Give this or `tool`."},
        "tool": _TEXT,
        "args": {"type": "object"},
        "cwd": _TEXT | {"description": "A folder on the server; its workspace if left out."},
        "dry_run": {"type": "boolean", "description": "Record nothing, and ask nobody."},
    },
}
_ANSWER = {
    "type": "object",
    "required": ["allowed", "verdict", "reason"],
    "properties": {
        "allowed": {"type": "boolean", "description": "Run the tool only if this is true."},
        "verdict": {"enum": ["allow", "ask", "deny"]},
        "reason": _TEXT | {"description": "For an `ask`, it has the id that a person approves."},
        "code": _TEXT,
        "known": {"type": "boolean"},
        "trace_id": _TEXT,
        "effects": {"type": "array", "items": {"type": "object"}},
    },
}
OPENAPI = {
    "openapi": "3.1.0",
    "info": {"title": "apexe", "version": __version__},
    "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    "security": [{"token": []}],
    "paths": {
        "/v1/check": {
            "post": {
                "operationId": "check",
                "summary": "Take a call through the chain, before you run the tool yourself.",
                "requestBody": {
                    "required": True,
                    "content": {"application/json": {"schema": _REQUEST}},
                },
                "responses": {
                    "200": {
                        "description": "The verdict.",
                        "content": {"application/json": {"schema": _ANSWER}},
                    },
                    "400": {"description": "The request cannot be read."},
                    "401": {"description": "The token is missing or not valid."},
                },
            }
        }
    },
}


def as_json(content: Any, status: int = 200) -> Response:
    # Starlette's own would fail on a lone surrogate that a caller sent.
    return Response(json.dumps(content), status, media_type="application/json")


def api_routes(live: Live) -> list[BaseRoute]:
    async def health(request: Request) -> Response:
        digest = live.engine.policy.digest
        status = "stopping" if live.stopping else "degraded" if live.error else "ok"
        # It is open to anyone, so the error itself is for the log and the console.
        stale = (
            {"policy_error": "an edit does not load, so the last good policy applies"}
            if live.error
            else {}
        )
        return JSONResponse(
            {"status": status, "policy": digest, **stale}, 503 if live.stopping else 200
        )

    async def check(request: Request) -> Response:
        try:
            data = json.loads(await request.body())
            tool, args, cwd = read_request(data)
        except (ValueError, RecursionError) as error:
            return as_json(
                {
                    "allowed": False,
                    "verdict": "deny",
                    "reason": f"this request cannot be read: {error}",
                },
                400,
            )
        engine, dry = live.engine, data.get("dry_run") is True
        call = engine.new_call(
            tool,
            args,
            cwd=cwd,
            mode="dry" if dry else "host",
            caller=request.user.caller,
            surface="http",
        )
        try:
            decision: Decision = (
                await engine.decide(call) if dry else (await live.submit(engine, call)).value
            )
            answer = decision.as_json() | ({} if dry else {"verdict": "allow", "reason": ""})
        except CallError as error:
            refused = error.decision if isinstance(error, Refused) else None
            verdict = "ask" if error.code == "APPROVAL_PENDING" else "deny"
            answer = (refused or Decision("deny")).as_json() | {
                "verdict": verdict,
                "reason": error.reason,
                "code": error.code,
            }
        return as_json(
            {"allowed": answer["verdict"] == "allow", **answer, "trace_id": call.trace_id}
        )

    async def openapi(request: Request) -> Response:
        return JSONResponse(OPENAPI)

    return [
        Route("/health", health),
        Route("/v1/check", check, methods=["POST"]),
        Route("/openapi.json", openapi),
    ]
