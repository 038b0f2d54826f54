// An app built on the official SDK, which a test steers with a line of JSON for each step.
// Usage: node sdk-app.mjs LAUNCHER_JSON
//   in:  {id, method, params} with a method of the SDK's Client, or {cancel: id}
//   out: {id, result} or {id, error}
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const client = new Client({ name: "test-app", version: "1" });
await client.connect(new StdioClientTransport(JSON.parse(process.argv[2])));

const calls = new Map();
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, cancel } = JSON.parse(line);
  if (cancel !== undefined) {
    calls.get(cancel).abort();
    continue;
  }
  calls.set(id, new AbortController());
  client[method](params, { signal: calls.get(id).signal, timeout: 600_000 }).then(
    (result) => console.log(JSON.stringify({ id, result })),
    (error) => console.log(JSON.stringify({ id, error: String(error) })),
  );
}
await client.close();
