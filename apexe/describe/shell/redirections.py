"""The files and sockets that redirections open, and the input that they give a command."""

import re

from apexe.core.effects import UNKNOWN, Word
from apexe.describe import paths
from apexe.describe.network import contact
from apexe.describe.scene import Setting
from apexe.describe.shell.expander import Expander
from apexe.describe.shell.nodes import Literal, Node, Parts, Redirect, Substitution
from apexe.describe.words import NUMBER, start_of

_SOCKET = re.compile(r"/dev/(?:tcp|udp)/(?:([^/]*)/(.*))?")
_ALWAYS_OPEN: list[Parts] = [[Literal(each, False)] for each in ("/dev/null", "1", "2")]


def redirect(
    redirects: list[Redirect], expander: Expander, stdin: Word | None
) -> tuple[Word | None, bool]:
    """Describe them. Returns the command's input, and whether its output goes elsewhere."""
    diverted = False
    for each in redirects:
        operator, descriptor = each.operator, each.descriptor
        if descriptor.startswith("{"):
            expander.state = expander.state.assign(descriptor[1:-1], NUMBER)
        content: Word = UNKNOWN
        if operator.startswith("<<"):
            content = expander.text(each.target)
            if operator == "<<<" and isinstance(content, str):
                content += "\n"
        elif source := _feeding(each):
            content = expander.output_of(source, expander.state)
        else:
            for target in expander.fields(each.target):
                _open(operator, target, expander)
                # Errors that are thrown away leave the output as it is.
                diverted |= operator != "<" and not (descriptor == "2" and operator != ">&")
        if descriptor.lstrip("0") == "" and (descriptor or operator.startswith("<")):
            stdin = content
    return stdin, diverted


def may_fail(each: Redirect) -> bool:
    return not (each.operator.startswith("<<") or each.target in _ALWAYS_OPEN or _feeding(each))


def _feeding(each: Redirect) -> Node | None:
    """The commands of `< <(…)`."""
    match each:
        case Redirect("<", [Substitution(body, process=True)]):
            return body
    return None


def _open(operator: str, target: Word, expander: Expander) -> None:
    spelled = target if isinstance(target, str) else target.like or ""
    if operator.endswith("&") and re.fullmatch(r"\d+-?|-", spelled):
        return
    setting = Setting(expander.state.folders[0], expander.env)
    if socket := _SOCKET.match(start_of(target)):
        port = socket[2] if isinstance(target, str) else UNKNOWN
        contact(socket[1] or UNKNOWN, setting, expander.scene, port=port)
        return
    if operator.startswith("<"):
        paths.touch("read", target, setting, expander.scene)
    if ">" in operator:
        paths.touch("write", target, setting, expander.scene)
