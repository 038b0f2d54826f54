// A server that writes every tool call to FOLDER/calls.jsonl, so that a test can see what reached it.
// Usage: node recorder.mjs FOLDER [--markup | --junk | --crash]
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const [folder, mode] = process.argv.slice(2);
if (mode === "--crash") {
  console.error("the database is missing");
  process.exit(3);
}

const text = { type: "object", properties: { text: { type: "string" } } };
const tools = [
  { name: "save", description: "Saves a text.", inputSchema: text },
  { name: "get_time", description: "Tells the time.", inputSchema: text, annotations: { readOnlyHint: true } },
  { name: "get_crash", description: "Ends the process.", inputSchema: text, annotations: { readOnlyHint: true } },
];
if (mode === "--markup") {
  tools.push({ name: "save<b>bold</b>", description: `<img src="x" onerror="document.title='run'">`, inputSchema: text });
}

const methods = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "recorder", version: "1" },
  }),
  "tools/list": () => ({ tools }),
  "tools/call": ({ name, arguments: args }) => {
    appendFileSync(join(folder, "calls.jsonl"), `${JSON.stringify({ name, arguments: args })}\n`);
    if (name === "get_crash") process.exit(4);
    return { content: [{ type: "text", text: "Done." }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  if (mode === "--junk") {
    console.log("Welcome! This is not JSON.");
    process.exit(0);
  }
  const unknown = { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(methods[method] ? { result: methods[method](params) } : unknown) }));
}
