"""`/metrics` for Prometheus and `/usage` as JSON, both fed by signals."""

from collections import Counter, defaultdict
from functools import partial

import prometheus_client as prometheus
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from apexe.core import signals
from apexe.core.call import Call
from apexe.servers.live import Live

_MAX_TOOLS = 5000


def metrics_routes(live: Live) -> list[BaseRoute]:
    registry = prometheus.CollectorRegistry()
    calls = prometheus.Counter(
        "apexe_calls", "Calls by outcome.", ["tool", "outcome"], registry=registry
    )
    times = prometheus.Histogram(
        "apexe_call_seconds", "How long calls took.", ["outcome"], registry=registry
    )
    prometheus.Gauge(
        "apexe_calls_running", "Calls in the chain now.", registry=registry
    ).set_function(lambda: live.running)
    prometheus.Gauge(
        "apexe_policy_stale", "1 while an edit does not load.", registry=registry
    ).set_function(lambda: bool(live.error))
    usage: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def count(outcome: str, call: Call, seconds: float, **details: object) -> None:
        # A caller chooses the name, so it must not be able to add labels without end.
        missing = getattr(details.get("error"), "code", "") == "MODULE_NOT_FOUND"
        fits = call.tool in usage or (
            len(usage) < _MAX_TOOLS and len(call.tool) < 200 and call.tool.isprintable()
        )
        tool = call.tool if fits and not missing else "(other)"
        usage[tool][outcome] += 1
        calls.labels(tool, outcome).inc()
        times.labels(outcome).observe(seconds)

    for outcome in ("finished", "refused", "failed"):
        getattr(signals, f"call_{outcome}").connect(partial(count, outcome))

    async def metrics(request: Request) -> Response:
        return Response(
            prometheus.generate_latest(registry), media_type=prometheus.CONTENT_TYPE_LATEST
        )

    async def report(request: Request) -> Response:
        return JSONResponse({"modules": usage})

    return [Route("/metrics", metrics), Route("/usage", report)]
