// What the fake host holds: nothing, a week of ordinary use, hostile names, or a great deal.
import type * as host from "../../lib/generated/host";
import { ago, app, CLASSES, flow, grant, HOSTILE, matrixRow, party, row, server, tool } from "./data";

export interface Profile {
  overview: host.Overview;
  settings: host.Settings;
  servers: host.ServerView[];
  tools: host.ToolView[];
  log: string[];
  apps: host.AppView[];
  found: host.FoundList[];
  grants: host.GrantView[];
  rows: host.ActivityRow[];
  flows: host.Flow[];
  matrix: host.MatrixRow[];
}

export function empty(): Profile {
  return {
    overview: {
      version: "1.0.0",
      keychain: { type: "ready" },
      paused: false,
      waiting: 0,
      policy: null,
      policyRules: [],
      mayAddServers: true,
      noSandbox: null,
      problems: [],
      tour: false,
    },
    settings: { strict: false, retentionDays: 90, httpPort: null, classes: [], publicSources: [], harmless: [] },
    servers: [],
    tools: [],
    log: [],
    apps: [],
    found: [],
    grants: [],
    rows: [],
    flows: [],
    matrix: [],
  };
}

export function ordinary(): Profile {
  const [files, mail, tracker, editor] = [party("Files"), party("Mail"), party("Tracker"), party("Editor", "app")];
  const url = "https://tracker.example/mcp";
  const sent = { recipient: mail, tool: "send_message", sources: ["Notes"], destinations: ["ana@partner.example"] };
  return {
    ...empty(),
    servers: [
      server("Mail"),
      server("Files", { contained: true, status: { type: "stopped" }, tools: 14 }),
      server("Tracker", {
        transport: { type: "remote", url, headers: {}, oauth: null },
        identity: url,
        sandbox: null,
        status: { type: "needsSignIn" },
      }),
      server("Browser", {
        status: { type: "failed", reason: "It stopped with code 1: cannot open the display." },
        fix: { reason: "The sandbox hides the display, which a browser needs.", sandbox: null },
      }),
    ],
    tools: [tool("send_message"), tool("search", { level: "read" }), tool("delete_message", { level: "always-ask" })],
    log: ["Listening on stdio", "warning: the cache is cold"],
    apps: [app("Editor"), app("Coding agent", { tools: 140 })],
    found: [
      {
        app: "Cursor",
        path: "/home/ana/.cursor/mcp.json",
        servers: ["git", "fetch"],
        connected: false,
        undo: false,
        problem: null,
      },
      {
        app: "Zed",
        path: "/home/ana/.config/zed/settings.json",
        servers: [],
        connected: true,
        undo: true,
        problem: null,
      },
    ],
    grants: [
      grant("g1", "Mail", "Use send_message on Mail."),
      grant("g2", "Mail", "Send financial details to ana@partner.example through Mail.", {
        class: "financial",
        expires: ago(-40),
      }),
      grant("g3", "Tracker", "Send contact details to Tracker.", { class: "contact", lastUsed: null, unused: true }),
      grant("g4", "Tracker", "Never send health details to Tracker.", { class: "health", rule: "never" }),
    ],
    rows: [
      row(1, {
        ...sent,
        classes: ["financial", "contact"],
        decision: "allowed",
        grants: ["g1", "g2"],
        durationMs: 340,
      }),
      row(2, {
        recipient: tracker,
        tool: "create_issue",
        classes: ["secret"],
        decision: "denied",
        outcome: null,
        durationMs: null,
      }),
      row(3, { outcome: "timedOut", durationMs: 60_000 }),
      ...Array.from({ length: 40 }, (_, index) => row(index + 4)),
    ],
    flows: [
      flow(null, null, files, null, 420),
      flow("Files: Documents", null, editor, null, 210),
      flow("Files: Documents", "contact", editor, null, 38),
      flow("Mail", "name", editor, null, 25),
      flow("Files: Documents", null, tracker, "acme/website", 16),
      flow("Notes", "contact", mail, "team@acme.example", 9),
      flow("Notes", "financial", mail, "ana@partner.example", 1),
      flow("Files: .env", "secret", tracker, "acme/website", 0),
    ],
    matrix: [
      matrixRow(mail, ["financial", "contact"]),
      matrixRow(tracker, ["contact"], ["health"]),
      matrixRow(editor, ["contact", "location", "name"]),
    ],
  };
}

export function hostile(): Profile {
  const [text, who, base] = [HOSTILE, party(HOSTILE), empty()];
  const schema = { type: "object", properties: { [text]: { type: "string", description: text, enum: [text] } } };
  return {
    overview: { ...base.overview, policy: text, policyRules: [text], problems: [text] },
    settings: {
      ...base.settings,
      classes: [{ name: text, terms: [text], patterns: [] }],
      publicSources: [{ server: who.id, place: text }],
      harmless: [{ key: "k", kind: "card number", marked: ago(90) }],
    },
    servers: [server(text, { status: { type: "failed", reason: text }, warnings: [text] })],
    tools: [tool(text, { description: text, inputSchema: schema })],
    log: [text],
    apps: [app(text)],
    found: [{ app: "Cursor", path: text, servers: [text], connected: false, undo: false, problem: null }],
    grants: [grant("g2", text, text, { class: text })],
    rows: [
      row(1, {
        caller: who,
        recipient: who,
        tool: text,
        classes: [text],
        sources: [text],
        destinations: [text],
        grants: ["g2"],
      }),
    ],
    flows: [flow(text, text, who, text, 3)],
    matrix: [matrixRow(who)],
  };
}

export function huge(): Profile {
  const many = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));
  return {
    ...ordinary(),
    servers: [server("Mail"), ...many(29, (index) => server(`Server ${index}`))],
    tools: many(1000, (index) => tool(`tool_${index}`)),
    grants: many(10_000, (index) => grant(`g${index}`, `Server ${Math.floor(index / 400)}`, `Use tool_${index}.`)),
    flows: many(3000, (index) =>
      flow(
        `Source ${index % 37}`,
        CLASSES[index % 9] ?? null,
        party(`Server ${index % 29}`),
        `to${index % 200}@example.com`,
        3000 - index,
      ),
    ),
    matrix: many(30, (index) => matrixRow(party(`Server ${index}`))),
  };
}
