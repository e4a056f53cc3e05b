import json
import re
import subprocess
import time

import anyio
import mcp_types as types
import pytest

pytestmark = pytest.mark.anyio
STRICT = ("serve", "--policy", "strict.apx")
BOTH_ERAS = pytest.mark.parametrize("mode", ["legacy", "auto"])


class Wire:
    """A bare JSON-RPC client, for what the SDK's would never send."""

    def __init__(self, *words):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            ["apexe", *map(str, words)], stdin=pipe, stdout=pipe, text=True
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=20)

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def ask(self, **message):
        self.send(**message)
        return json.loads(self.process.stdout.readline())

    def greet(self, revision):
        params = {
            "protocolVersion": revision,
            "capabilities": {"elicitation": {}},
            "clientInfo": {"name": "t", "version": "1"},
        }
        assert (
            self.ask(id=0, method="initialize", params=params)["result"]["protocolVersion"]
            == revision
        )
        self.send(method="notifications/initialized")


@BOTH_ERAS
async def test_reading_under_strict(connect, project, trail, mode):
    async with connect(*STRICT, mode=mode) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["cli.cat"].annotations.read_only_hint
        assert tools["cli.rm"].annotations.destructive_hint
        result = await client.call_tool("cli.cat", {"file": ["README.md"]})
        assert result.structured_content["stdout"] == "# A project\n"
        for path in (".env", "keys/id_ed25519", "../notes/todo.txt"):
            refusal = await client.call_tool("cli.cat", {"file": [path]})
            assert refusal.is_error
            assert refusal.content[0].text.startswith("[ACLDenied] read ")
        for name, args in (("cli.cat", {"file": 3}), ("cli.cat", {"x": "marker"}), ("cli.cta", {})):
            assert (await client.call_tool(name, args)).is_error
    assert [record["event"] for record in trail()] == ["start", "execution", *["refusal"] * 6]
    assert not re.search(r"README|\.env|id_ed|todo|marker", json.dumps(trail()))


@BOTH_ERAS
async def test_a_change_runs_only_on_yes(connect, project, mode):
    answers, questions = ["decline", "cancel", "accept"], []

    async def person(context, params):
        questions.append(params.message)
        return types.ElicitResult(action=answers.pop(0), content={})

    async with connect(*STRICT, mode=mode, elicitation_callback=person) as client:
        for still_there in (True, True, False):
            result = await client.call_tool("cli.rm", {"file": ["README.md"]})
            assert result.is_error == (project / "README.md").exists() == still_there
    assert f"delete {project}/README.md" in questions[0]


@BOTH_ERAS
async def test_silence_is_no(connect, project, home, mode):
    (home / "p.apx").write_text("default ask chain { acl approval(timeout: 200ms) }")

    async def slow_person(context, params):
        await anyio.sleep(0.5)
        return types.ElicitResult(action="accept", content={})

    async with connect(
        "serve", "--policy", home / "p.apx", mode=mode, elicitation_callback=slow_person
    ) as client:
        assert (await client.call_tool("cli.rm", {"file": ["README.md"]})).is_error
        await anyio.sleep(0.4)
    assert (project / "README.md").exists()


async def test_a_client_that_cannot_ask_gets_an_id(connect, project, apexe):
    async with connect(*STRICT) as client:
        call = ("cli.touch", {"file": ["new"]})
        id = re.search(r"apexe approve (\w+)", (await client.call_tool(*call)).content[0].text)[1]
        assert id in apexe("approve").stdout
        assert apexe("approve", id).returncode == 0
        assert (await client.call_tool("cli.touch", {"file": ["other"]})).is_error
        assert not (await client.call_tool(*call)).is_error
        assert (await client.call_tool(*call)).is_error
    assert (project / "new").exists()


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
def test_every_handshake_revision_asks(project, revision):
    with Wire(*STRICT) as wire:
        wire.greet(revision)
        question = wire.ask(
            id=1,
            method="tools/call",
            params={"name": "cli.rm", "arguments": {"file": ["README.md"]}},
        )
        assert question["method"] == "elicitation/create"
        assert not wire.ask(id=question["id"], result={"action": "accept", "content": {}})[
            "result"
        ]["isError"]
    assert not (project / "README.md").exists()


def test_an_answer_counts_once_and_only_for_its_own_question(project):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    }
    yes = {"approval": {"action": "accept", "content": {}}}
    with Wire(*STRICT) as wire:

        def remove(file, **more):
            params = {"name": "cli.rm", "arguments": {"file": [file]}, "_meta": meta, **more}
            return wire.ask(id=1, method="tools/call", params=params)["result"]

        state = remove("README.md", inputResponses=yes)["requestState"]
        assert remove("src/app.py", inputResponses=yes, requestState=state)["isError"]
        assert remove("README.md", inputResponses=yes, requestState=state)["isError"] is False
        (project / "README.md").touch()
        assert remove("README.md", inputResponses=yes, requestState=state)["isError"]
    assert (project / "README.md").exists()
    assert (project / "src/app.py").exists()


def test_cancelling_kills_the_program_and_garbage_is_answered(project):
    subprocess.run(["mkfifo", "pipe-of-this-test"], check=True)

    def running():
        return subprocess.run(["pgrep", "-f", "cat pipe-of-this-test"], capture_output=True).stdout

    with Wire(*STRICT) as wire:
        wire.greet("2025-11-25")
        wire.send(
            id=1,
            method="tools/call",
            params={"name": "cli.cat", "arguments": {"file": ["pipe-of-this-test"]}},
        )
        assert wire.ask(id=2, method=7)["error"]["code"] == types.INVALID_REQUEST
        assert not wire.ask(id=3, method="tools/call", params={"name": "cli.pwd"})["result"][
            "isError"
        ]
        assert running()
        wire.send(method="notifications/cancelled", params={"requestId": 1})
        deadline = time.monotonic() + 10
        while running():
            assert time.monotonic() < deadline


async def test_only_usable_tools_are_listed(connect, home):
    (home / "p.apx").write_text(
        'include "apexe:readonly.apx" deny tool "cli.git.*" when not ("dev" in caller.roles)'
    )
    for roles, has_git in (("", False), ("dev", True)):
        async with connect("serve", "--policy", home / "p.apx", "--roles", roles) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
        assert {"cli.cat", "cli.sort", "cli.find"} <= names
        assert names.isdisjoint({"cli.rm", "cli.cp", "cli.mkdir", "cli.git.commit"})
        assert ("cli.git.log" in names) == has_git


async def test_a_long_list_comes_in_pages(connect, home):
    bindings = [{"module_id": f"cli.m{n}", "target": "exec://pwd"} for n in range(250)]
    (home / "many.binding.yaml").write_text(json.dumps({"bindings": bindings}))
    async with connect("serve", "--bindings-dir", home) as client:
        first = await client.list_tools()
        second = await client.list_tools(cursor=first.next_cursor)
    assert (len(first.tools), len(second.tools), second.next_cursor) == (200, 50, None)
