"""Putting an `ask` to the person behind an MCP client, on every protocol revision."""

from functools import partial
from typing import Any

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from apexe.core.call import Answer, Approver, Question
from apexe.core.errors import Refused
from apexe.state.model import Approvals

_REQUEST = "approval"
_MAX_MINUTES = 24 * 60
_FORM = {
    "type": "object",
    "properties": {
        "minutes": {
            "type": "integer",
            "title": "Keep allowing this same call for (minutes)",
            "minimum": 0,
            "maximum": _MAX_MINUTES,
            "default": 0,
        }
    },
}


class InputRequired(Refused):
    """Ends the call so that the client can ask, and then repeat it with the answer."""

    code = "APPROVAL_PENDING"

    def __init__(self, question: Question, id: str) -> None:
        super().__init__("this call waits for a person's approval")
        form = types.ElicitRequestFormParams(message=question.text, requested_schema=_FORM)
        self.result = types.InputRequiredResult(
            input_requests={_REQUEST: types.ElicitRequest(params=form)}, request_state=id
        )


def approver_for(
    context: ServerRequestContext[Any],
    params: Any,
    approvals: Approvals,
) -> Approver | None:
    """How to ask this client's user. None if the client cannot show a form."""
    capabilities = context.session.client_capabilities
    elicitation = capabilities.elicitation if capabilities else None
    if elicitation is None or (elicitation.form is None and elicitation.url is not None):
        return None
    if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
        return partial(_ask_by_round_trip, params, approvals)
    return partial(_ask_meanwhile, context)


async def _ask_meanwhile(
    context: ServerRequestContext[Any], question: Question, timeout: float
) -> Answer:
    try:
        with anyio.fail_after(timeout):
            reply = await context.session.elicit_form(question.text, _FORM, context.request_id)
    except (MCPError, ValidationError):
        reason = "this call needs approval, and the client failed to ask for it"
        raise Refused(reason, code="APPROVAL_DENIED") from None
    return _answer(reply)


async def _ask_by_round_trip(
    params: Any,
    approvals: Approvals,
    question: Question,
    timeout: float,
) -> Answer:
    # The state is the random id of this very question, and answering uses the id up. So an
    # answer that is unasked, late, replayed or meant for another call counts for nothing.
    reply = (params.input_responses or {}).get(_REQUEST)
    if params.request_state is None or not isinstance(reply, types.ElicitResult):
        raise InputRequired(question, approvals.request(question, timeout))
    approvals.answer(params.request_state, _answer(reply), key=question.key)
    if answer := approvals.redeem(question):
        return answer
    reason = "this answer came too late, was used before, or is for another call; call again"
    raise Refused(reason, code="APPROVAL_TIMEOUT")


def _answer(reply: types.ElicitResult) -> Answer:
    granted = reply.action == "accept"
    minutes = (reply.content or {}).get("minutes")
    lasting = granted and type(minutes) is int and 0 < minutes <= _MAX_MINUTES
    return Answer(granted, "mcp client", 60 * int(str(minutes)) if lasting else 0)
