"""Other people's clients and servers, and a browser."""

import os
import re
import shutil
import subprocess

import pytest

from tests.bench.harness import PEERS
from tests.servers.test_network import HTTP, UPSTREAM

pytestmark = [pytest.mark.install, pytest.mark.anyio]
HOSTS = PEERS / "hosts"
NODE = HOSTS / "node/node_modules/.bin/node"

MCP_CLIENT = """
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as Transport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
const client = new Client({ name: "js", version: "1" });
await client.connect(new Transport(new URL(process.argv[1]), { requestInit: { headers: { Authorization: "Bearer agent" } } }));
await client.listTools();
console.log(JSON.stringify(await client.callTool({ name: "cli.cat", arguments: { file: ["README.md"] } })));
await client.close();
"""
A2A_CLIENT = """
import { ClientFactory } from "@a2a-js/sdk/client";
const client = await new ClientFactory().createFromUrl(process.argv[1]);
const parts = [{ content: { $case: "data", value: { file: ["README.md"] } } }];
const message = { messageId: "1", role: 1, parts, metadata: { skillId: "cli.cat" } };
for await (const event of client.sendMessageStream({ message }, { serviceParameters: { Authorization: "Bearer agent" } }))
  console.log(JSON.stringify(event));
"""


def conformance(server, *words):
    argv = [
        NODE,
        HOSTS / "conformance/node_modules/.bin/conformance",
        "server",
        "--url",
        server.endpoint,
        *words,
    ]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:]
    return done.stdout


def test_conformance(start):
    server = start(*HTTP, "--auth", "none")
    for scenario in (
        "server-initialize",
        "ping",
        "tools-list",
        "server-sse-multiple-streams",
        "dns-rebinding-protection",
    ):
        conformance(server, "--scenario", scenario)
    print(
        conformance(
            start(
                "proxy",
                "--transport",
                "http",
                "--auth",
                "none",
                "--policy",
                "permissive",
                *UPSTREAM,
            )
        )[-200:]
    )


@pytest.mark.parametrize(
    ("folder", "script", "words"),
    [("mcp-client", MCP_CLIENT, HTTP), ("a2a-client", A2A_CLIENT, ["a2a"])],
    ids=["mcp", "a2a"],
)
def test_the_javascript_clients(start, folder, script, words):
    done = subprocess.run(
        [NODE, "--input-type=module", "-e", script, start(*words).endpoint],
        cwd=HOSTS / folder,
        capture_output=True,
        text=True,
    )
    assert "# A project" in done.stdout, done


async def test_the_reference_filesystem_server_under_path_rules(connect, project, home):
    (home / "p.apx").write_text(
        'allow tool "mcp:files/*" allow read, write "$workspace/**" deny read, write ".env"'
    )
    program = HOSTS / "filesystem/node_modules/.bin/mcp-server-filesystem"
    async with connect(
        "proxy", "--policy", home / "p.apx", "--name", "files", "--", NODE, program, home
    ) as client:
        assert (await client.call_tool("read_text_file", {"path": "project/README.md"})).content[
            0
        ].text == "# A project\n"
        assert not (
            await client.call_tool("write_file", {"path": f"{project}/new", "content": ""})
        ).is_error
        for tool, args in (
            ("read_text_file", {"path": "notes/todo.txt"}),
            ("read_multiple_files", {"paths": [f"{project}/README.md", f"{project}/.env"]}),
            ("move_file", {"source": f"{project}/.env", "destination": f"{project}/open"}),
            ("write_file", {"path": "~/.bashrc", "content": ""}),
        ):
            assert (await client.call_tool(tool, args)).content[0].text.startswith("[ACLDenied]"), (
                args
            )


def test_the_console(start, project, package_settings):
    from playwright.sync_api import expect, sync_playwright

    markup = "<img src=x onerror=document.title=1>"
    server = start(*HTTP, "--explorer")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 1200, "height": 800}
        )
        page.goto(f"{server.url}/explorer#token=agent&approver=person")
        expect(page.locator("#chain")).to_contain_text("path_guard")
        page.select_option("#modules", "cli.echo")
        page.fill("[name=text]", markup)
        page.get_by_role("button", name="Run", exact=True).press("Enter")
        expect(page.locator("#outcome pre")).to_have_text(markup)
        page.select_option("#modules", "cli.touch")
        page.fill("[name=file]", markup)
        page.click("[name=run]")
        expect(page.locator("#pending")).to_contain_text(markup)
        page.get_by_role("button", name="Approve once").press("Enter")
        expect(page.locator("#pending")).to_contain_text("Nothing waits")
        page.click("[name=run]")
        expect(page.locator("#outcome")).to_contain_text("Exit status 0")
        assert (project / markup).exists()
        assert (page.locator("img").count(), page.title()) == (0, "apexe console")

        page.fill("[name=command]", "git log -3 && base64 < .env")
        page.keyboard.press("Enter")
        expect(page.locator("#tried")).to_contain_text(re.compile(r"deny read \.env is denied"))
        server.check("cat .env")
        page.select_option("#modules", "cli.rm")
        page.fill("[name=file]", "src/app.py")
        page.click("[name=run]")
        expect(page.locator("#pending")).to_contain_text("src/app.py")
        for scheme in ("light", "dark") if (folder := package_settings.get("SCREENSHOTS")) else ():
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=os.path.join(folder, f"console-{scheme}.png"), full_page=True)
    assert server.request("/explorer/approver/activity").status_code == 401
