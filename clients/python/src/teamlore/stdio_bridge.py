"""An MCP server on standard input and output whose tools are those of a server over HTTP."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from teamlore.errors import Unavailable

_TIMEOUT_SECONDS = 120


async def run_bridge(url: str, headers: dict[str, str]) -> None:
    async with httpx2.AsyncClient(headers=headers, timeout=_TIMEOUT_SECONDS) as http:

        @asynccontextmanager
        async def remote() -> AsyncIterator[Client]:
            """A new connection for each call, so that the bridge outlives a restart of the server."""
            try:
                async with Client(streamable_http_client(url, http_client=http), validate_tool_results=False) as client:
                    yield client
            except Exception as error:  # Before Python 3.11.4, `except*` wraps what it raises in a group.
                remote_failures, others = ExceptionGroup("", [error]).split((MCPError, httpx2.HTTPError))
                if others or not remote_failures:
                    raise
                raise Unavailable(f"{url}: {_first(remote_failures)}") from None

        async def list_tools(*_: Any) -> types.ListToolsResult:
            try:
                async with remote() as client:
                    return types.ListToolsResult(tools=(await client.list_tools()).tools)
            except Unavailable as error:
                raise MCPError(types.INTERNAL_ERROR, str(error)) from None

        async def call_tool(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
            try:
                async with remote() as client:
                    return await client.call_tool(call.name, call.arguments)
            except Unavailable as error:
                return types.CallToolResult(content=[types.TextContent(type="text", text=str(error))], is_error=True)

        async with remote() as client:  # A wrong URL or token is better found now.
            instructions, about = client.instructions, client.server_info
        server = Server(
            "teamlore",
            version=about.version if about else "",
            instructions=instructions,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )
        async with stdio_server() as (read, write):
            await server.run(read, write, server.create_initialization_options())


def _first(failure: BaseException) -> str:
    return _first(failure.exceptions[0]) if isinstance(failure, BaseExceptionGroup) else str(failure) or repr(failure)
