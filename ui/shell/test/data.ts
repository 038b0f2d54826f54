// Made-up data in the host's own types.
import type {
  ActivityParty,
  ActivityRow,
  AppView,
  Flow,
  GrantView,
  MatrixRow,
  ServerView,
  ToolView,
} from "../../lib/generated/host";

export const CLASSES = ["secret", "financial", "government-id", "health", "contact", "location", "name", "unreadable"];
export const HOSTILE = `<img src=x onerror=alert(1)> invoice\u202Efdp.exe ${"W".repeat(160)}`;
const MINUTE = 60_000;
export const ago = (minutes: number) => Date.now() - minutes * MINUTE;

export function server(name: string, fields: Partial<ServerView> = {}): ServerView {
  const args = ["-y", `@example/server-${name.toLowerCase()}`];
  return {
    id: name.toLowerCase().slice(0, 20),
    name,
    transport: { type: "local", command: "npx", args, cwd: null, env: {} },
    identity: `npx ${args.join(" ")}`,
    timeoutS: null,
    perApp: false,
    standing: { type: "approved" },
    status: { type: "running" },
    sandbox: { folders: ["/home/ana/Documents"], files: [], network: true },
    contained: false,
    markedContained: false,
    signedIn: false,
    tools: 3,
    withheld: 0,
    warnings: [],
    fix: null,
    ...fields,
  };
}

export function tool(name: string, fields: Partial<ToolView> = {}): ToolView {
  const properties = { to: { type: "string", description: "Who gets it" }, body: { type: "string" } };
  return {
    name,
    offeredName: `mail_${name}`,
    description: "Does what its name says, for the account that is signed in.",
    inputSchema: { type: "object", properties, required: ["to"] },
    level: "change",
    destination: null,
    ...fields,
  };
}

export function app(name: string, fields: Partial<AppView> = {}): AppView {
  const settings = { access: { servers: null, classes: ["contact", "name"] }, hiddenTools: [], holdS: 45 };
  return { id: name.toLowerCase().slice(0, 20), name, settings, tools: 24, connected: ago(5000), ...fields };
}

export function party(name: string, kind: ActivityParty["kind"] = "server"): ActivityParty {
  return { kind, id: name.toLowerCase().slice(0, 20), name };
}

export function grant(id: string, to: string, sentence: string, fields: Partial<GrantView> = {}): GrantView {
  return {
    id,
    recipient: { type: "server", id: party(to).id },
    recipientName: to,
    sentence,
    class: null,
    rule: "allowed",
    created: ago(4000),
    lastUsed: ago(12),
    expires: null,
    forChat: false,
    unused: false,
    suspended: false,
    ...fields,
  };
}

export function row(id: number, fields: Partial<ActivityRow> = {}): ActivityRow {
  return {
    id,
    time: ago(id * 7),
    caller: party("Editor", "app"),
    recipient: party("Files"),
    action: "tool",
    tool: "read_file",
    classes: [],
    sources: [],
    destinations: [],
    decision: "granted",
    grants: [],
    reason: null,
    outcome: "ok",
    durationMs: 12,
    ...fields,
  };
}

export function flow(
  source: string | null,
  name: string | null,
  to: ActivityParty,
  destination: string | null,
  sent: number,
): Flow {
  const stopped = sent === 0 ? 2 : 0;
  return {
    source,
    class: name,
    recipient: to,
    destination,
    otherDestinations: 0,
    sent,
    stopped,
    last: ago(30),
    grants: ["g2"],
  };
}

export function matrixRow({ kind, id, name }: ActivityParty, allowed: string[] = [], never: string[] = []): MatrixRow {
  const rule = (name: string) => (allowed.includes(name) ? "allowed" : never.includes(name) ? "never" : "asks");
  return {
    recipient: { type: kind === "app" ? "app" : "server", id },
    name,
    contained: false,
    cells: CLASSES.map((name) => ({ rule: rule(name), values: 0, policy: null })),
  };
}
