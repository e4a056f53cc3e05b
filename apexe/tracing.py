"""An observer that exports a trace for each call, with a span for each stage."""

from typing import Any

from apexe.core import signals
from apexe.core.call import Call
from apexe.core.errors import ApexeError, CallError


def start(tracer: Any = None) -> None:
    """With no tracer, spans go over OTLP to where the `OTEL_*` variables say."""
    try:
        from opentelemetry import trace

        tracer = tracer or _exporting_tracer()
    except ImportError:
        raise ApexeError("tracing needs apexe's `otel` extra") from None
    open_spans: dict[str, list[Any]] = {}

    def begin(call: Call, stage: str = "") -> None:
        if not call.dry_run:
            spans = open_spans.setdefault(call.trace_id, [])
            about = {
                "apexe.tool": call.tool[:200],
                "apexe.caller": call.caller.id[:200],
                "apexe.trace_id": call.trace_id,
            }
            parent = trace.set_span_in_context(spans[-1]) if spans else None
            spans.append(
                tracer.start_span(
                    stage or "apexe.call", parent, attributes=None if stage else about
                )
            )

    def end(call: Call, error: CallError | None = None, **_: object) -> None:
        if spans := None if call.dry_run else open_spans.get(call.trace_id):
            span = spans.pop()
            if error:
                # Its code alone, since its text may quote the call's input.
                span.set_status(trace.StatusCode.ERROR, error.code)
            span.end()
            if not spans:
                del open_spans[call.trace_id]

    for signal in (signals.call_received, signals.stage_entered):
        signal.connect(begin)
    for signal in (
        signals.stage_left,
        signals.call_finished,
        signals.call_refused,
        signals.call_failed,
    ):
        signal.connect(end)


def _exporting_tracer() -> Any:
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(resource=Resource.create({"service.name": "apexe"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider.get_tracer("apexe")
