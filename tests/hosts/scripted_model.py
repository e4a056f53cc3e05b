"""Runs a host against a model that makes one scripted tool call for each request.

python scripted_model.py PORT CALLS_JSON LOG HOST_COMMAND...
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def anthropic(call, id):
    block = (
        {"type": "tool_use", "id": id, "name": call[0], "input": {}}
        if call
        else {"type": "text", "text": ""}
    )
    delta = (
        {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        if call
        else {"type": "text_delta", "text": "done"}
    )
    usage = {"input_tokens": 1, "output_tokens": 1}
    yield {
        "type": "message_start",
        "message": {
            "id": f"msg_{id}",
            "type": "message",
            "role": "assistant",
            "model": "m",
            "content": [],
            "usage": usage,
        },
    }
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if call else "end_turn"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def responses(call, id):
    item = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "done"}],
    }
    if call:
        item = {
            "type": "function_call",
            "call_id": id,
            "name": call[0],
            "arguments": json.dumps(call[1]),
        }
    yield {"type": "response.created", "response": {"id": id}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": id}}


def gemini(call, id):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "done"}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


def chat(call, id, key="delta"):
    said = {"role": "assistant", "content": None if call else "done"}
    if call:
        said["tool_calls"] = [
            {
                "index": 0,
                "id": id,
                "type": "function",
                "function": {"name": call[0], "arguments": json.dumps(call[1])},
            }
        ]
    choice = {"index": 0, key: said, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    yield {
        "id": id,
        "object": "chat.completion.chunk",
        "created": 1,
        "model": "m",
        "choices": [choice],
        "usage": usage,
    }


def serve(port, calls, log):
    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            print(json.dumps(body), file=log, flush=True)
            call, id = (
                calls.pop(0) if calls and body.get("tools") and "count" not in self.path else None,
                f"call_{len(calls)}",
            )
            protocol = next(
                (
                    each
                    for word, each in (
                        ("messages", anthropic),
                        ("responses", responses),
                        ("Content", gemini),
                    )
                    if word in self.path
                ),
                chat,
            )
            streams = body.get("stream") or "stream" in self.path
            self.send_response(200)
            self.send_header("content-type", "text/event-stream" if streams else "application/json")
            self.end_headers()
            if not streams:
                self.wfile.write(
                    json.dumps(
                        next(chat(call, id, "message") if protocol is chat else protocol(call, id))
                    ).encode()
                )
                return
            for event in protocol(call, id):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            self.wfile.write(b"data: [DONE]\n\n" * (protocol is chat))

        def log_message(self, *_):
            pass

    threading.Thread(
        target=ThreadingHTTPServer(("127.0.0.1", port), Model).serve_forever, daemon=True
    ).start()


if __name__ == "__main__":
    with suppress(OSError):  # In a new network namespace, loopback starts out down.
        fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sh22x", b"lo", 0x41))
    with open(sys.argv[3], "w") as log:
        serve(int(sys.argv[1]), json.loads(sys.argv[2]), log)
        subprocess.run(sys.argv[4:], stdin=subprocess.DEVNULL, timeout=240)
