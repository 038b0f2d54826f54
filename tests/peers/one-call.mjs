// Lists the tools and calls one with an official TypeScript client, in its default environment.
// Usage: node one-call.mjs 1|2 LAUNCHER_JSON TOOL
const [major, launcher, name] = process.argv.slice(2);
const { Client } = await import(major === '1' ? '@modelcontextprotocol/sdk/client/index.js' : '@modelcontextprotocol/client');
const { StdioClientTransport } = await import(
  major === '1' ? '@modelcontextprotocol/sdk/client/stdio.js' : '@modelcontextprotocol/client/stdio'
);

const client = new Client({ name: 'one-call', version: '1' }, major === '1' ? {} : { versionNegotiation: { mode: 'auto' } });
await client.connect(new StdioClientTransport(JSON.parse(launcher)));
const { tools } = await client.listTools();
const { content } = await client.callTool({ name, arguments: { text: 'hello' } });
const version = client.getNegotiatedProtocolVersion?.();
console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), content, version }));
await client.close();
