"""The real frameworks, each in an environment of its own, against the scripted model."""

import pytest

from tests.bench.harness import ROOT, peer_venv

pytestmark = pytest.mark.install

POLICY = 'default allow deny read ".env" because "the reason for the model" map "copy_file" { read args.source write args.to }'
TOOL = '''
import asyncio, os, shutil
def copy_file(source: str, to: str) -> str:
    """Copies a file."""
    return shutil.copy(source, to)
BASE = os.environ["BASE"]
'''
LANGCHAIN = """
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from apexe.hosts.frameworks.langchain import ApexeMiddleware
guard, model = ApexeMiddleware("../p.apx"), ChatOpenAI(model="m", base_url=BASE)
"""
PROGRAMS = {
    "langchain": LANGCHAIN
    + 'create_agent(model, [copy_file], middleware=[guard]).invoke({"messages": ["go"]})',
    "langchain-async": LANGCHAIN
    + 'asyncio.run(create_agent(model, [copy_file], middleware=[guard]).ainvoke({"messages": ["go"]}))',
    "langchain-graph": LANGCHAIN
    + """
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
graph = StateGraph(MessagesState)
graph.add_node("model", lambda state: {"messages": [model.bind_tools([copy_file]).invoke(state["messages"])]})
graph.add_node("tools", ToolNode([copy_file], wrap_tool_call=guard.wrap_tool_call))
graph.set_entry_point("model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
graph.compile().invoke({"messages": ["go"]})
""",
    "crewai": """
from crewai import LLM, Agent, Crew, Task
from crewai.tools import tool
from apexe.hosts.frameworks.crewai import register
register("../p.apx")
agent = Agent(role="r", goal="g", backstory="b", tools=[tool(copy_file)], llm=LLM(model="openai/gpt-4o", base_url=BASE))
Crew(agents=[agent], tasks=[Task(description="d", expected_output="e", agent=agent)]).kickoff()
""",
}


@pytest.fixture(scope="session")
def python():
    """Made before HOME is replaced, so that pip has its settings."""
    return peer_venv("frameworks", "-e", f"{ROOT}[langchain,crewai]", "langchain-openai") / "python"


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_denied_tool_does_not_run(name, python, project, home, port, with_model):
    (home / "p.apx").write_text(POLICY)
    calls = [
        ("copy_file", {"source": source, "to": to})
        for source, to in ((".env", "denied"), ("README.md", "allowed"))
    ]
    env = {
        "HOME": str(home),
        "PATH": "/usr/bin:/bin",
        "BASE": f"http://127.0.0.1:{port}/v1",
        "OPENAI_API_KEY": "x",
    }
    env |= {"CREWAI_DISABLE_TELEMETRY": "true", "CREWAI_TRACING_ENABLED": "false"}
    heard = with_model(calls, [python, "-c", TOOL + PROGRAMS[name]], env)
    assert (project / "allowed").exists()
    assert not (project / "denied").exists()
    assert "the reason for the model" in heard
