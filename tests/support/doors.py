"""Calls through REST and MCP, in this process."""

import json
from bisect import bisect_left

from django.test import Client
from semantic_text_splitter import TextSplitter

from tests.support.cast import bearer


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def post_mcp(actor, method, params=None, address="/mcp", **headers):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
    headers |= {"Accept": "application/json, text/event-stream", **(bearer(actor) if actor else {})}
    return Client().post(address, message, "application/json", headers=headers)


def tool_names(actor, address="/mcp"):
    return {tool["name"] for tool in post_mcp(actor, "tools/list", address=address).json()["result"]["tools"]}


def tool_reply(actor, name, arguments):
    return post_mcp(actor, "tools/call", {"name": name, "arguments": arguments}).json()["result"]["structuredContent"]


def call(actor, name, /, **arguments):
    reply = tool_reply(actor, name, arguments)
    if isinstance(reply.get("error"), dict):
        raise Refused(reply["error"])
    return reply


def rest_response(actor, method, path, body=None):
    send = getattr(Client(), method.lower())
    with_body = {"data": body, "content_type": "application/json"} if body is not None else {}
    return send(f"/api/v1/{path}", headers=bearer(actor), **with_body)


def rest(actor, method, path, body=None):
    reply = rest_response(actor, method, path, body).json()
    if "error" in reply:
        raise Refused(reply["error"])
    return reply["data"]


def tokens_of(tools):
    """In GPT-4's tokenizer, to the next ten: the smallest size at which the splitter leaves the text whole."""
    text = json.dumps([{"name": t.name, "description": t.description, "inputSchema": t.schema} for t in tools])

    def is_whole(size):
        return len(TextSplitter.from_tiktoken_model("gpt-4", size).chunks(text)) == 1

    sizes = range(10, len(text) // 2, 10)
    return sizes[bisect_left(sizes, True, key=is_whole)]
