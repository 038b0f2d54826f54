"""Lists the tools and calls one with the official Python client. Usage: one_call.py LAUNCHER_JSON TOOL"""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters, stdio_client


async def main(launcher: str, name: str) -> None:
    async with Client(stdio_client(StdioServerParameters(**json.loads(launcher)))) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        result = await client.call_tool(name, {"text": "hello"})
        content = [block.model_dump(mode="json", exclude_none=True) for block in result.content]
        print(json.dumps({"tools": tools, "content": content, "version": client.protocol_version}))


asyncio.run(main(*sys.argv[1:]))
