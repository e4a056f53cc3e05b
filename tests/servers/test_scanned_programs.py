"""Real programs of each style: scanned, served and called."""

import functools
import http.server
import shutil
import subprocess
import threading

import pytest

pytestmark = pytest.mark.anyio
CALLS = {
    "sort": ("cli.sort", {"file": ["words"], "reverse": True}, "pear\napple\n"),
    "git": ("cli.git.status", {"short": True, "path": ["words"]}, "?? words\n"),
    "curl": ("cli.curl", {"url": ["URL"], "silent": True, "max_time": "5"}, "apple\npear\n"),
    "tar": ("cli.tar", {"list": True, "file": "pack.tar"}, "words\n"),
    "gh": ("cli.gh.completion", {"shell": "fish"}, "fish completion for gh"),
    "rg": ("cli.rg", {"pattern": "PEAR", "path": ["words"], "ignore_case": True}, "pear\n"),
    "uvicorn": ("cli.uvicorn", {"app": "a", "version": True}, "Running uvicorn"),
    "pygmentize": ("cli.pygmentize", {"N": "a.py"}, "python\n"),
}


@pytest.fixture
def url(project):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=project)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/words"
        server.shutdown()


async def test_scan_then_serve(apexe, connect, project, url):
    (project / "words").write_text("apple\npear\n")
    subprocess.run(["tar", "cf", "pack.tar", "words"], check=True)
    installed = [name for name in CALLS if shutil.which(name)]
    assert apexe("scan", *installed, "--verify").returncode == 0
    async with connect("serve", "--policy", "permissive") as client:
        for name in installed:
            tool, args, expected = CALLS[name]
            result = await client.call_tool(tool, args | ({"url": [url]} if "url" in args else {}))
            assert not result.is_error, result.content
            assert expected in result.structured_content["stdout"], result.content
    async with connect("serve", "--policy", "strict.apx") as client:
        assert not (await client.call_tool(*CALLS["sort"][:2])).is_error
        assert (await client.call_tool("cli.sort", {"file": ["words"], "output": "words"})).is_error
