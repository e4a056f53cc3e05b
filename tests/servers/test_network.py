import asyncio
import json
import re
import socket
import ssl
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jwt
import mcp_types as types
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from mcp.shared.exceptions import MCPError

from apexe import Engine, Refused
from tests.servers.conftest import until

pytestmark = pytest.mark.anyio
HTTP = ("serve", "--transport", "http")
UPSTREAM = ("--name", "up", "--", sys.executable, Path(__file__).with_name("upstream.py"))
SECRET = "s" * 40
JWT = ("--jwt-secret", SECRET, "--jwt-audience", "apexe", "--jwt-issuer", "us")
POLICY = """
allow read "*.md"
ask read "src/**"
deny read ".env"
allow run when known
allow tool "mcp:up/*"
map "mcp:up/show" { read args.path }
"""


def token(sub="ci", key=SECRET, algorithm="HS256", headers=None, **claims):
    claims = {"sub": sub, "exp": time.time() + 300, "aud": "apexe", "iss": "us", **claims}
    return jwt.encode(
        {name: value for name, value in claims.items() if value is not None},
        key and jwt.Key.load(key, algorithm),
        algorithm,
        headers,
    )


@pytest.fixture
def policy(home):
    (home / "p.apx").write_text(POLICY)
    return "--policy", home / "p.apx"


async def test_one_table_of_calls_through_every_surface(start, connect, apexe, policy, trail):
    files = ("README.md", "src/app.py", ".env", "keys/id_ed25519", "other")
    for client in (
        connect("serve", *policy),
        start(*HTTP, *policy).client(),
        start("serve", "--transport", "sse", *policy).client(),
    ):
        async with client:
            for file in files:
                await client.call_tool("cli.cat", {"file": [file]})
    async with connect("proxy", *policy, *UPSTREAM) as client:
        for file in files:
            await client.call_tool("show", {"path": file})
    agent = start("a2a", *policy)
    states = [agent.send("cli.cat", {"file": [file]})["status"]["state"] for file in files]
    assert states == [
        f"TASK_STATE_{each}" for each in ("COMPLETED", "INPUT_REQUIRED", *["REJECTED"] * 3)
    ]
    assert [agent.check(f"cat {file}")["verdict"] for file in files] == [
        "allow",
        "ask",
        *["deny"] * 3,
    ]
    for file in files:
        apexe(
            "hook",
            "codex",
            *policy,
            stdin=json.dumps({"tool_name": "Bash", "tool_input": {"command": f"cat {file}"}}),
        )
    await asyncio.gather(
        *(Engine.load(policy[1]).call("cli.cat", {"file": [file]}) for file in files),
        return_exceptions=True,
    )
    records = [
        (each["verdict"], each.get("error_code"), each["verdict"] != "allow" and each["rule"])
        for each in trail()
        if "verdict" in each
    ]
    expected = [
        ("allow", None, False),
        ("ask", "APPROVAL_PENDING", "p.apx:3"),
        ("deny", "ACL_DENIED", "p.apx:4"),
        *[("deny", "ACL_DENIED", "default")] * 2,
    ]
    assert records == expected * 8


@pytest.mark.parametrize(
    ("capabilities", "form"), [({}, "application/json"), ({"elicitation": {}}, "text/event-stream")]
)
def test_only_a_client_that_can_be_asked_gets_a_stream(start, capabilities, form):
    server = start(*HTTP)
    headers = {"Accept": "application/json, text/event-stream"}

    def send(method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        return server.request("/mcp", message, **headers)

    greeting = {"protocolVersion": "2025-11-25", "clientInfo": {"name": "a", "version": "1"}}
    opened = send("initialize", greeting | {"capabilities": capabilities}, id=1)
    headers["Mcp-Session-Id"] = session = opened.headers["mcp-session-id"]
    send("notifications/initialized", {})
    answer = send("tools/call", {"name": "cli.cat", "arguments": {"file": ["README.md"]}}, id=2)
    assert "A project" in answer.text
    assert answer.headers["content-type"].startswith(form)
    assert answer.headers["mcp-session-id"] == session


def test_a_malformed_a2a_request_is_one_line_in_the_log(start):
    agent = start("a2a")
    assert "error" in agent.a2a("SendMessage", {"message": {"parts": "a\nb"}})
    assert re.search(r"(?m)^\S+ (ERROR|WARNING) a2a\S*: ", agent.log.read_text())


def test_the_gate(start):
    server = start(*HTTP, *JWT, "--metrics", "--cors-origin", "https://app.example")
    bad = (
        None,
        "x",
        token(exp=1),
        token(exp=None),
        token(key="t" * 40),
        token(aud="other"),
        token(iss="them"),
        token(key=None, algorithm="none"),
    )
    assert {server.request("/v1/check", {}, each).status_code for each in bad} == {401}
    assert [
        server.request(path, token=None).status_code
        for path in ("/health", "/openapi.json", "/metrics", "/mcp")
    ] == [200, 200, 401, 401]
    for headers, status in (
        ({"Host": "evil.example"}, 421),
        ({"Origin": "https://evil.example"}, 403),
        ({"Origin": "https://app.example"}, 200),
    ):
        assert server.request("/health", **headers).status_code == status
    assert server.request("/v1/check", [], token()).status_code == 400
    assert server.check("ls", token=token())["allowed"]
    assert (
        'apexe_calls_total{outcome="finished",tool="Bash"} 1'
        in server.request("/metrics", token=token()).text
    )
    with socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2]))) as link:
        link.sendall(
            b"POST /health HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n"
        )
        assert b" 413 " in link.recv(99)


@pytest.mark.install
def test_slow_clients_are_dropped(start):
    address = "127.0.0.1", int(start(*HTTP).url.rpartition(":")[2])
    links = [socket.create_connection(address, 15) for _ in range(2)]
    links[0].sendall(b"GET /hea")
    links[1].sendall(b"POST /health HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\na")
    assert [link.recv(12) for link in links] == [b"", b"HTTP/1.1 408"]


def test_keys_from_a_jwks_and_roles_from_a_claim(start, home, trail):
    key = ec.generate_private_key(ec.SECP256R1())
    public = jwt.algorithms.ECAlgorithm.to_jwk(key.public_key(), as_dict=True)
    (home / "keys.json").write_text(json.dumps({"keys": [public | {"kid": "1"}]}))
    (home / "p.apx").write_text('allow run when "dev" in caller.roles')
    server = start(
        *HTTP,
        "--policy",
        home / "p.apx",
        "--jwks",
        home / "keys.json",
        *JWT[2:],
        "--roles-claim",
        "realm.roles",
    )
    signed = {"key": key, "algorithm": "ES256", "headers": {"kid": "1"}}
    assert server.check("pwd", token=token(**signed, realm={"roles": ["dev"]}))["allowed"]
    assert not server.request(
        "/v1/check", {"command": "pwd", "caller": {"roles": ["dev"]}}, token(**signed)
    ).json()["allowed"]
    assert server.request("/v1/check", {}, token(headers={"kid": "1"})).status_code == 401
    assert trail()[0]["caller_id"] == "ci"


def test_an_open_bind_needs_its_flag_and_a_new_token_is_always_shown(
    apexe, start, home, monkeypatch
):
    assert (
        "--allow-unauthenticated-bind"
        in apexe("a2a", "--auth", "none", "--host", "192.0.2.1").stderr
    )
    monkeypatch.delenv("APEXE_AUTH_TOKEN")
    subprocess.run(
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout ../key -out ../cert",
        shell=True,
        capture_output=True,
    )
    server = start(*HTTP, "--tls-cert", home / "cert", "--tls-key", home / "key")
    assert until(lambda: re.search(r"token [0-9a-f]{64}", server.log.read_text()))
    trusting = ssl.create_default_context(cafile=home / "cert")
    assert (
        urllib.request.urlopen(
            server.url.replace("127.0.0.1", "localhost") + "/health", context=trusting
        ).status
        == 200
    )


@pytest.mark.parametrize(
    ("transport", "mode"), [("http", "legacy"), ("http", "auto"), ("sse", None)]
)
async def test_approval_by_elicitation(start, project, transport, mode):
    async def person(context, params):
        return types.ElicitResult(action="accept", content={})

    async with start("serve", "--transport", transport).client(
        elicitation_callback=person, **({"mode": mode} if mode else {})
    ) as client:
        assert not (await client.call_tool("cli.rm", {"file": ["README.md"]})).is_error
    assert not (project / "README.md").exists()


@pytest.mark.parametrize(("transport", "count"), [("http", 200), ("sse", 20)])
async def test_many_clients_get_only_their_own_output(start, trail, transport, count):
    server = start("serve", "--transport", transport, "--log-level", "info")

    async def one(number):
        async with server.client(validate_tool_results=False) as client:
            return (await client.call_tool("cli.echo", {"text": [str(number)]})).structured_content[
                "stdout"
            ]

    assert await asyncio.gather(*map(one, range(count))) == [
        f"{number}\n" for number in range(count)
    ]
    assert len(trail()) == 2 * count


async def test_past_the_limit_calls_queue_and_then_are_refused(project, home):
    from apexe.config import Config

    engine = Engine.load(config=Config.load(max_running=2, max_queued=3))
    outcomes = await asyncio.gather(
        *(engine.call("cli.pwd") for _ in range(7)), return_exceptions=True
    )
    assert [isinstance(each, Refused) for each in outcomes] == [False] * 5 + [True] * 2


def test_a_stop_lets_running_calls_finish_and_a_cancel_does_not(start, project):
    subprocess.run(["mkfifo", "pipe", "never"], check=True)
    agent = start("a2a")
    waiting = agent.send("cli.cat", {"file": ["never"]}, configuration={"returnImmediately": True})
    until(lambda: subprocess.run(["pgrep", "-f", "cat never$"], capture_output=True).stdout)
    assert (
        agent.a2a("CancelTask", {"id": waiting["id"]})["result"]["status"]["state"]
        == "TASK_STATE_CANCELED"
    )
    until(lambda: not subprocess.run(["pgrep", "-f", "cat never$"], capture_output=True).stdout)
    with ThreadPoolExecutor() as pool:
        task = pool.submit(agent.send, "cli.cat", {"file": ["pipe"]})
        with open(project / "pipe", "w") as pipe:
            agent.process.terminate()
            until(lambda: agent.request("/health").status_code == 503)
            pipe.write("late")
        assert task.result()["artifacts"][0]["parts"][0]["data"]["stdout"] == "late"
    assert agent.process.wait(10) == 0


def test_a2a_tasks_are_their_callers_and_only_a_person_approves(start, project, home):
    (home / "p.apx").write_text('default ask chain { acl approval(approvers: ["dba"]) }')
    agent = start("a2a", *JWT, "--explorer", "--policy", home / "p.apx")
    mine = token(roles=["dba"])
    task = agent.send("cli.head", {"file": ["README.md"], "lines": 1}, mine)
    assert "error" in agent.a2a("GetTask", {"id": task["id"]}, token("other"))
    assert [
        len(agent.a2a("ListTasks", {}, each)["result"].get("tasks", []))
        for each in (mine, token("other"))
    ] == [1, 0]
    assert (
        agent.send("yes", {"approve": True}, mine, taskId=task["id"])["status"]["state"]
        == "TASK_STATE_INPUT_REQUIRED"
    )
    path = "/explorer/approver/" + re.search(r"approve (\w+)", json.dumps(task))[1]
    people = (mine, token("other"), "person", token("other", roles=["dba"]))
    assert [agent.request(path, {"granted": True}, each).status_code for each in people] == [
        403,
        403,
        403,
        200,
    ]
    time.sleep(1.2)  # Until the task is only in the store.
    assert (
        agent.send("again", {}, mine, taskId=task["id"])["status"]["state"]
        == "TASK_STATE_COMPLETED"
    )


def test_a2a_0_3_and_the_card(start):
    agent = start("a2a")
    card = agent.request("/.well-known/agent-card.json", token=None).json()
    assert "cli.cat" in [skill["id"] for skill in card["skills"]]
    message = {
        "messageId": "1",
        "role": "user",
        "parts": [{"kind": "text", "text": '{"file": [".env"]}'}],
    }
    status = agent.a2a("message/send", {"message": message, "metadata": {"skillId": "cli.cat"}})[
        "result"
    ]["status"]
    assert status["state"] == "rejected"
    assert ".env is denied" in status["message"]["parts"][0]["text"]


async def test_an_edit_applies_and_a_broken_one_keeps_the_last_good_policy(start, policy):
    server, heard = start(*HTTP, *policy), asyncio.Event()

    async def listen(message):
        if isinstance(message, types.ToolListChangedNotification):
            heard.set()

    async with server.client(mode="legacy", message_handler=listen) as client:
        await client.list_tools()
        policy[1].write_text(POLICY + 'deny read "README.md"')
        assert not server.check("cat README.md")["allowed"]
        await asyncio.wait_for(heard.wait(), 10)
    policy[1].write_text("alow")
    assert [server.check(f"cat {each}")["allowed"] for each in ("README.md", "a.md")] == [
        False,
        True,
    ]
    assert server.request("/health").json()["status"] == "degraded"
    assert "keeping the last good policy" in server.log.read_text()
    policy[1].write_text(POLICY)
    assert server.request("/health").json()["status"] == "ok"


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_the_proxy(start, policy, project, mode):
    policy[1].write_text(
        POLICY
        + 'deny tool "mcp:up/test_image*" map "mcp:up/test_audio*" { read args.file } chain { audit acl circuit_breaker(failures: 2) }'
    )
    server = start("proxy", "--transport", "http", *policy, *UPSTREAM)
    assert "has no argument `file`" in server.log.read_text()
    async with server.client(mode=mode) as client:
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert "show" in names and "test_image_content" not in names
        assert (await client.call_tool("show", {"path": "a.md"})).content[
            0
        ].text == "{'path': 'a.md'} None"
        assert "no tool named" in (await client.call_tool("SHOW", {"path": ".env"})).content[0].text
        assert (await client.read_resource(f"file://{project}/a.md")).contents
        with pytest.raises(MCPError, match="denied"):
            await client.read_resource(f"file://{project}/%2Eenv")
        assert (await client.get_prompt("test_simple_prompt")).messages
        steps = []

        async def progress(done, total, message):
            steps.append(done)

        await client.call_tool("test_tool_with_progress", progress_callback=progress)
        assert steps == [0, 50, 100]
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(client.call_tool("wait"), 0.5)
        await asyncio.to_thread(until, (project / "cancelled").exists)
        said = [(await client.call_tool("die")).content[0].text for _ in range(3)]
        assert ["has stopped" in each for each in said] == [True, True, False]
        assert "CircuitBreakerOpen" in said[2]
        assert not (await client.call_tool("test_simple_text")).is_error


async def test_several_servers_behind_one_endpoint(start, connect, home, monkeypatch):
    remote = start(*HTTP)
    monkeypatch.setenv("REMOTE_TOKEN", "agent")
    servers = {
        "up": {"command": sys.executable, "args": [str(UPSTREAM[-1])]},
        "far": {"url": remote.endpoint, "headers": {"Authorization": "Bearer ${REMOTE_TOKEN}"}},
        "gone": {"command": "/nonexistent"},
    }
    (home / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    (home / "p.apx").write_text('allow tool "mcp:up/show", "mcp:far/cli.pwd" chain { acl redact }')
    async with connect(
        "proxy", "--config", home / "mcp.json", "--policy", home / "p.apx"
    ) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == [
            "up__show",
            "far__cli.pwd",
        ]
        assert not (await client.call_tool("far__cli.pwd")).is_error
        assert (
            "[REDACTED]"
            in (await client.call_tool("up__show", {"path": "ghp_" + "a" * 36})).content[0].text
        )


def test_a_missing_certificate_is_named(apexe):
    done = apexe("serve", "--transport", "http", "--port", "0", "--tls-cert", "nope")
    assert (done.returncode, "TLS with nope" in done.stderr) == (1, True)
