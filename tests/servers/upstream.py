"""An MCP server to stand behind the proxy, with what the conformance suite asks of one."""

import asyncio
import os

import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server


def text(words):
    return {"type": "text", "text": words}


IMAGE = {"type": "image", "data": "aGk=", "mimeType": "image/png"}
RESOURCE = {
    "type": "resource",
    "resource": {"uri": "test://embedded", "mimeType": "text/plain", "text": "a"},
}
CONTENT = {
    "test_simple_text": [text("a")],
    "test_image_content": [IMAGE],
    "test_audio_content": [{"type": "audio", "data": "aGk=", "mimeType": "audio/wav"}],
    "test_embedded_resource": [RESOURCE],
    "test_multiple_content_types": [text("a"), IMAGE, RESOURCE],
}
TITLED = [{"const": f"value{n}", "title": f"Title {n}"} for n in (1, 2, 3)]
OPTIONS = {"type": "string", "enum": ["option1", "option2", "option3"]}
FORMS = {
    "test_elicitation": {"username": {"type": "string"}, "email": {"type": "string"}},
    "test_elicitation_sep1034_defaults": {
        "name": {"type": "string", "default": "John Doe"},
        "age": {"type": "integer", "default": 30},
        "score": {"type": "number", "default": 95.5},
        "status": {
            "type": "string",
            "enum": ["active", "inactive", "pending"],
            "default": "active",
        },
        "verified": {"type": "boolean", "default": True},
    },
    "test_elicitation_sep1330_enums": {
        "untitledSingle": OPTIONS,
        "titledSingle": {"type": "string", "oneOf": TITLED},
        "legacyEnum": OPTIONS | {"enumNames": ["One", "Two", "Three"]},
        "untitledMulti": {"type": "array", "items": OPTIONS},
        "titledMulti": {"type": "array", "items": {"anyOf": TITLED}},
    },
}
OTHERS = (
    "test_tool_with_logging",
    "test_error_handling",
    "test_tool_with_progress",
    "test_sampling",
    "show",
    "die",
    "wait",
)
PROMPTS = {
    "test_simple_prompt": text("a"),
    "test_prompt_with_arguments": None,
    "test_prompt_with_embedded_resource": RESOURCE,
    "test_prompt_with_image": IMAGE,
}


async def list_tools(context, params):
    schema = {"type": "object", "properties": {"path": {"type": "string"}}}
    return types.ListToolsResult(
        tools=[
            types.Tool(name=name, description=name, input_schema=schema)
            for name in (*CONTENT, *FORMS, *OTHERS)
        ]
    )


async def call_tool(context, params):
    name, session = params.name, context.session
    for step in (0, 50, 100):
        if name == "test_tool_with_logging":
            await session.send_log_message(
                "info", f"step {step}", related_request_id=context.request_id
            )
        await session.report_progress(step, 100)
        await asyncio.sleep(0.05 * name.startswith("test_tool_with"))
    if name == "test_sampling":
        await session.create_message(
            [types.SamplingMessage(role="user", content=types.TextContent(text="a"))], max_tokens=9
        )
    elif name in FORMS:
        await session.elicit_form("a", {"type": "object", "properties": FORMS[name]})
    elif name == "die":
        os._exit(1)
    elif name == "wait":
        try:
            await asyncio.sleep(60)
        finally:
            open("cancelled", "w").close()
    content = CONTENT.get(name, [text(f"{params.arguments} {os.environ.get('APEXE_AUTH_TOKEN')}")])
    return types.CallToolResult.model_validate(
        {"content": content, "isError": name == "test_error_handling"}
    )


async def list_resources(context, params):
    return types.ListResourcesResult(
        resources=[types.Resource(uri="test://static-text", name="a", description="a")]
    )


async def read_resource(context, params):
    content = (
        {"blob": "aGk=", "mimeType": "image/png"}
        if "binary" in params.uri
        else {"text": params.uri, "mimeType": "text/plain"}
    )
    return types.ReadResourceResult.model_validate({"contents": [{"uri": params.uri, **content}]})


async def list_prompts(context, params):
    return types.ListPromptsResult(
        prompts=[types.Prompt(name=name, description=name) for name in PROMPTS]
    )


async def get_prompt(context, params):
    return types.GetPromptResult.model_validate(
        {
            "messages": [
                {"role": "user", "content": PROMPTS[params.name] or text(str(params.arguments))}
            ]
        }
    )


async def complete(context, params):
    return types.CompleteResult(completion=types.Completion(values=["a"]))


async def nothing(context, params):
    return types.EmptyResult()


async def main():
    handlers = {
        f"on_{each.__name__}": each
        for each in (list_tools, call_tool, list_resources, read_resource, list_prompts, get_prompt)
    }
    server = Server(
        "test",
        **handlers,
        on_completion=complete,
        on_subscribe_resource=nothing,
        on_unsubscribe_resource=nothing,
        on_set_logging_level=nothing,
    )
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    asyncio.run(main())
