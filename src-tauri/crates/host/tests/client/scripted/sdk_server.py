"""A server on the official Python SDK, over Streamable HTTP on loopback. It prints its port."""

import socket

import uvicorn
from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("sdk")


@server.resource("note://a")
def note() -> str:
    return "a note"


@server.tool()
async def work(ctx: Context) -> str:
    await ctx.report_progress(1, 2)
    await ctx.notify_resource_updated("note://a")
    await ctx.notify_tools_changed()
    return "done"


listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
