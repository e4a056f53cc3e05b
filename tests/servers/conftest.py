import os

import pytest
from mcp import Client, StdioServerParameters


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def connect(project):
    """The SDK's client, with the real server behind it."""

    def connect(*words, **options):
        server = StdioServerParameters(
            command="apexe", args=[*map(str, words)], env=dict(os.environ), cwd=project
        )
        return Client(server, **options)

    return connect
