// Generated from the Rust types by `cargo test typescript`. Do not edit.

/**
 * What a request asked for.
 */
export type ActivityAction = "tool" | "prompt" | "read" | "subscribe" | "complete" | "answer" | "deliver";

/**
 * The values that occur in the log, to filter by.
 */
export type ActivityChoices = { callers: Array<ActivityParty>, recipients: Array<ActivityParty>, classes: Array<string>, };

/**
 * How often something was sent.
 */
export type ActivityCount = { name: string, sent: number, last: number, };

/**
 * The place of a row in the order of the log.
 */
export type ActivityCursor = { time: number, id: number, };

/**
 * What the gate decided.
 */
export type ActivityDecision = "granted" | "allowed" | "sentWithout" | "denied" | "refused" | "pending" | "cancelled";

/**
 * A place where the log is not as it was written.
 */
export type ActivityFault = { "type": "edited", row: number, } | { "type": "removed", count: number, before: number, } | { "type": "truncated", count: number, };

/**
 * Which rows to show. A row must meet every condition that is given.
 */
export type ActivityFilter = { 
/**
 * The earliest time.
 */
from?: number | null, 
/**
 * The first time that is left out.
 */
to?: number | null, 
/**
 * A caller's id.
 */
caller?: string | null, 
/**
 * A recipient's id.
 */
recipient?: string | null, class?: string | null, decision?: ActivityDecision | null, 
/**
 * A grant's id.
 */
grant?: string | null, 
/**
 * The calls behind one flow.
 */
flow?: FlowKey | null, 
/**
 * Words that must each occur, in any case, in a name, tool, class, source, destination, decision or reason.
 */
text?: string | null, };

/**
 * How a request that was sent ended.
 */
export type ActivityOutcome = "ok" | "error" | "failed" | "timedOut" | "cancelled" | "withheld";

/**
 * Rows, newest first.
 */
export type ActivityPage = { rows: Array<ActivityRow>, 
/**
 * Where the next page starts, if there are older rows.
 */
next: ActivityCursor | null, };

/**
 * A caller or a recipient, under the name it had at the time.
 */
export type ActivityParty = { kind: PartyKind, id: string, name: string, };

/**
 * A stored decision, with its outcome if that is known.
 */
export type ActivityRow = { id: number, time: number, outcome: ActivityOutcome | null, durationMs: number | null, caller: ActivityParty, recipient: ActivityParty, action: ActivityAction, 
/**
 * The name of the tool or prompt.
 */
tool: string | null, classes: Array<string>, 
/**
 * The sources that it quotes, in words for the user.
 */
sources: Array<string>, 
/**
 * Masked by the host.
 */
destinations: Array<string>, decision: ActivityDecision, 
/**
 * The ids of the grants that allowed or refused it.
 */
grants: Array<string>, reason: string | null, };

/**
 * The person's answer. `Deny` fits every question; the others fit the question of their name.
 */
export type Answer = { "type": "deny", note: string | null, } | { "type": "never" } | { "type": "allow", span: Span, wider: Array<string>, } | { "type": "without", always: boolean, } | { "type": "servers", approved: { [key in string]: Sandbox | null }, } | { "type": "tools", levels: { [key in string]: { [key in string]: Level } }, } | { "type": "app", access: AppAccess, } | { "type": "model", access: ModelAccess, } | { "type": "confirm" } | { "type": "form", content: JsonValue, } | { "type": "cancel" };

/**
 * What an app may use and receive without asking.
 */
export type AppAccess = { 
/**
 * Absent for every server, those added later too.
 */
servers: Array<Id> | null, classes: Array<Class>, };

/**
 * What the user can set for an app.
 */
export type AppSettings = { access: AppAccess, 
/**
 * Offered names of tools that this app does not get.
 */
hiddenTools: Array<string>, 
/**
 * How long a call waits for the pop-up before the app is told to call again.
 */
holdS: number, };

/**
 * A connected app.
 */
export type AppView = { id: Id, name: string, settings: AppSettings, 
/**
 * How many tools it is offered. Many apps fail past 128.
 */
tools: number, connected: number, };

/**
 * The kinds of question.
 */
export type Ask = { "type": "send" } & SendAsk | { "type": "servers", servers: Array<ServerProposal>, 
/**
 * Why servers cannot be confined on this computer, if so.
 */
noSandbox: string | null, 
/**
 * The managed policy allows no unconfined server.
 */
sandboxRequired: boolean, } | { "type": "tools", servers: Array<ToolsReview>, } | { "type": "app", name: string, known: boolean, servers: Array<Named>, classes: Array<Class>, proposed: AppAccess, } | { "type": "model", name: string, url: string, onThisComputer: boolean, classes: Array<Class>, proposed: ModelAccess, } | { "type": "confirm", sentence: string, details: Array<string>, action: string, } | { "type": "form", server: Party, message: string, schema: JsonValue, } | { "type": "link", server: Party, message: string, url: string, host: string, signIn: boolean, };

/**
 * The question at the head of the queue.
 */
export type AskView = { 
/**
 * Changes whenever the content does. An answer to an older one is refused.
 */
id: number, 
/**
 * How many questions wait, this one included.
 */
waiting: number, ask: Ask, };

/**
 * A class of data. It is written as a plain string: `government-id`, or a custom class's name.
 */
export type Class = string;

/**
 * What happens when a request meets a rule. Later ones are stricter.
 */
export type ClassRule = "allowed" | "asks" | "hidden" | "never";

/**
 * A class that the user defined.
 */
export type CustomClass = { 
/**
 * What pop-ups, grants and policies call it.
 */
name: string, 
/**
 * Words or phrases, matched whole, in any case and with any spacing.
 */
terms: Array<string>, 
/**
 * Regular expressions, in the syntax of the `regex` crate.
 */
patterns: Array<string>, };

/**
 * The keyed hash of a value or a request.
 */
export type Digest = string;

/**
 * A model endpoint as the user types it.
 */
export type Endpoint = { 
/**
 * The wire format: `openai`, `anthropic` or `gemini`.
 */
format: string, url: string, 
/**
 * Masked in views.
 */
key: string | null, };

/**
 * A file format for exports.
 */
export type ExportFormat = "jsonl" | "csv";

/**
 * A command's failure, in words for the user.
 */
export type Failure = { "type": "declined" } | { "type": "failed", message: string, };

/**
 * One value of a request.
 */
export type Field = { 
/**
 * The keys and list positions that lead to it. A key can be marked too.
 */
label: Array<Part>, value: Array<Part>, };

/**
 * The requests that took one path. A request with several classes or destinations counts in each flow.
 */
export type Flow = { sent: number, 
/**
 * Requests that did not leave.
 */
stopped: number, 
/**
 * The time of the latest request.
 */
last: number, 
/**
 * The grants behind them, latest first.
 */
grants: Array<string>, source: string | null, class: string | null, recipient: ActivityParty, destination: string | null, 
/**
 * If not zero, this flow stands for that many less used destinations, and as a filter matches any.
 */
otherDestinations: number, };

/**
 * One path from a source through a class to a recipient and a destination. A missing part means "none".
 */
export type FlowKey = { source: string | null, class: string | null, recipient: ActivityParty, destination: string | null, 
/**
 * If not zero, this flow stands for that many less used destinations, and as a filter matches any.
 */
otherDestinations: number, };

/**
 * Another app's server list on this computer.
 */
export type FoundList = { app: string, path: string, 
/**
 * The names of the servers that the app still runs itself.
 */
servers: Array<string>, 
/**
 * It already launches Assent.
 */
connected: boolean, 
/**
 * `undo_switch` has a backup to go back to.
 */
undo: boolean, 
/**
 * Why the file cannot be read, if so.
 */
problem: string | null, };

/**
 * Which grants to list.
 */
export type GrantFilter = { 
/**
 * Words that the sentence must hold.
 */
search: string, recipient: Id | null, ids: Array<string> | null, 
/**
 * Only those not used for 30 days.
 */
unused: boolean, };

/**
 * Matching grants, ordered by recipient and then newest first.
 */
export type GrantPage = { total: number, unused: number, grants: Array<GrantView>, };

/**
 * A grant or a "never" rule.
 */
export type GrantView = { id: string, recipient: Recipient, recipientName: string, sentence: string, class: Class | null, rule: ClassRule, created: number, lastUsed: number | null, expires: number | null, forChat: boolean, unused: boolean, 
/**
 * Its server changed and waits to be confirmed.
 */
suspended: boolean, };

/**
 * A value that the user called harmless, known by its keyed hash.
 */
export type Harmless = { key: Digest, 
/**
 * What it was taken for, such as "card number".
 */
kind: string, marked: number, };

/**
 * The identity of a server, app, model endpoint, chat or grant. Cheap to clone.
 */
export type Id = string;

/**
 * What became of proposed servers.
 */
export type Imported = { added: Array<string>, 
/**
 * Already in the list, unchanged.
 */
known: Array<string>, 
/**
 * The user said no.
 */
declined: Array<string>, 
/**
 * Entries that could not be used, each with its name and the reason.
 */
skipped: Array<string>, 
/**
 * Added, but did not start or had their tools declined, each with its name and the reason.
 */
failed: Array<string>, };

/**
 * What a server can put before a model.
 */
export type ItemKind = "tool" | "prompt" | "instructions";

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * Whether approvals can be read and kept.
 */
export type Keychain = { "type": "opening" } | { "type": "ready" } | { "type": "locked" } | { "type": "absent" } | { "type": "unreadable", reason: string, };

/**
 * What an app launches to reach the gateway. It holds the app's token.
 */
export type Launcher = { command: string, args: Array<string>, env: { [key in string]: string }, };

/**
 * How closely a tool is watched. Later levels are stricter.
 */
export type Level = "read" | "change" | "always-ask" | "off";

/**
 * A program that Assent starts.
 */
export type Local = { 
/**
 * A name on the `PATH`, or a path.
 */
command: string, 
/**
 * Passed as they are, through no shell.
 */
args: Array<string>, 
/**
 * The folder it starts in.
 */
cwd: string | null, 
/**
 * Added to a minimal environment.
 */
env: { [key in string]: string }, };

export interface MainCommands {
  /** The state of the app as a whole. */
  overview: { args: Record<string, never>; result: Overview };
  /** Tries a locked or unreadable keychain again. */
  retry_keychain: { args: Record<string, never>; result: null };
  /** Sets damaged keychain records aside and starts with none. */
  reset_keychain: { args: Record<string, never>; result: null };
  /** Pauses every request, or resumes. */
  set_paused: { args: { paused: boolean }; result: null };
  /** The user's settings. */
  settings: { args: Record<string, never>; result: Settings };
  /** Replaces the user's settings. */
  set_settings: { args: { settings: Settings }; result: null };
  /** Adds the sample servers. */
  start_tour: { args: Record<string, never>; result: Samples };
  /** Ends the tour, and removes the sample servers unless they are to be kept. */
  end_tour: { args: { keep: boolean }; result: null };
  /** Every server in the list. */
  servers: { args: Record<string, never>; result: Array<ServerView> };
  /** One server with its tools and log. */
  server: { args: { id: Id }; result: ServerDetail };
  /** Splits a command line as a shell would, without running one. */
  split_command: { args: { line: string }; result: Array<string> };
  /** Adds a server. One that fails to start stays in the list with its reason. */
  add_server: { args: { draft: ServerDraft }; result: Id };
  /** Renames or changes a server. */
  edit_server: { args: { id: Id; draft: ServerDraft }; result: null };
  /** Turns a server on or off. */
  set_enabled: { args: { id: Id; enabled: boolean }; result: null };
  /** Removes a server with its secrets and grants. */
  remove_server: { args: { id: Id }; result: null };
  /** Asks about whatever keeps a server or its tools from being used. */
  review_server: { args: { id: Id }; result: null };
  /** Stops a server and starts it again. */
  restart_server: { args: { id: Id }; result: null };
  /** Signs in to a remote server in the browser. */
  sign_in: { args: { id: Id }; result: null };
  /** Forgets a remote server's tokens. */
  sign_out: { args: { id: Id }; result: null };
  /** Corrects a tool's level. */
  set_level: { args: { id: Id; tool: string; level: Level }; result: null };
  /** Says which argument of a tool is its destination. */
  set_destination: { args: { id: Id; tool: string; argument: string | null }; result: null };
  /** Says whether a server cannot reach beyond this computer. */
  set_contained: { args: { id: Id; contained: boolean }; result: null };
  /** Changes a local server's sandbox, or removes it. */
  set_sandbox: { args: { id: Id; sandbox: Sandbox | null }; result: null };
  /** A server's resources and templates. */
  server_resources: { args: { id: Id }; result: ResourceLists };
  /** Runs a tool, prompt or read by hand and gives its MCP result as JSON. `ticket` is any unique text. */
  run_as_text: { args: { id: Id; ticket: string; run: Run }; result: string };
  /** Cancels a run. */
  cancel_run: { args: { ticket: string }; result: null };
  /** The connected apps. */
  apps: { args: Record<string, never>; result: Array<AppView> };
  /** Connects an app and gives what it launches. The token is shown this once. */
  connect_app: { args: { name: string }; result: Launcher };
  /** Renames an app or changes what it gets. */
  edit_app: { args: { id: Id; name: string; settings: AppSettings }; result: null };
  /** Withdraws an app's token and grants. */
  disconnect_app: { args: { id: Id }; result: null };
  /** The server lists of other apps on this computer. */
  found_lists: { args: Record<string, never>; result: Array<FoundList> };
  /** Proposes the servers in these files, in one sheet. */
  import_files: { args: { paths: Array<string> }; result: Imported };
  /** Proposes the servers in pasted text. */
  import_text: { args: { text: string }; result: Imported };
  /** Shows what `switch_over` would do to a found list. */
  preview_switch: { args: { path: string }; result: SwitchPreview };
  /** Imports a found list, connects its app, and points the app at Assent. */
  switch_over: { args: { path: string }; result: Imported };
  /** Gives the app its own servers back. */
  undo_switch: { args: { path: string }; result: null };
  /** The approved model endpoints. */
  models: { args: Record<string, never>; result: Array<ModelView> };
  /** Adds a model endpoint, or changes the one with this id. */
  save_model: { args: { id: Id | null; name: string; endpoint: Endpoint }; result: Id };
  /** Removes a model endpoint with its key and grants. */
  remove_model: { args: { id: Id }; result: null };
  /** Up to `limit` matching grants, from `offset`. */
  grants: { args: { filter: GrantFilter; offset: number; limit: number }; result: GrantPage };
  /** Revokes every matching grant and says how many. */
  revoke: { args: { filter: GrantFilter }; result: number };
  /** Recipients by classes. */
  matrix: { args: Record<string, never>; result: Matrix };
  /** Sets one cell of the matrix. */
  set_class_rule: { args: { recipient: Recipient; class: Class; rule: ClassRule }; result: null };
  /** Up to `limit` matching rows, newest first. `cursor` is the `next` of the page before. */
  activity: { args: { filter: ActivityFilter; cursor: ActivityCursor | null; limit: number }; result: ActivityPage };
  /** The values to filter by. */
  activity_choices: { args: Record<string, never>; result: ActivityChoices };
  /** Where data went in a period, busiest first. */
  flows: { args: { period: Period }; result: Array<Flow> };
  /** What one recipient was sent. */
  received: { args: { id: Id }; result: Received };
  /** Writes the matching rows to a file and says how many there were. */
  export_activity: { args: { filter: ActivityFilter; format: ExportFormat; path: string }; result: number };
  /** Checks the log's chain for edited and removed rows. */
  verify_activity: { args: Record<string, never>; result: Verification };
  /** Sets a log that cannot be opened aside, and starts a new one. */
  reset_activity: { args: Record<string, never>; result: null };
}

/**
 * Recipients by classes.
 */
export type Matrix = { classes: Array<Class>, rows: Array<MatrixRow>, };

/**
 * A recipient's rule for a class.
 */
export type MatrixCell = { rule: ClassRule, 
/**
 * How many single secrets are allowed. A secret is never allowed as a class.
 */
values: number, 
/**
 * The managed policy's reason, if it fixes this cell.
 */
policy: string | null, };

/**
 * One recipient's rule for each class.
 */
export type MatrixRow = { recipient: Recipient, name: string, 
/**
 * It needs no class grants.
 */
contained: boolean, cells: Array<MatrixCell>, };

/**
 * What a model endpoint may receive without asking.
 */
export type ModelAccess = { classes: Array<Class>, contained: boolean, };

/**
 * An approved model endpoint.
 */
export type ModelView = { id: Id, name: string, endpoint: Endpoint, access: ModelAccess, };

/**
 * An id and the user's name for it.
 */
export type Named = { id: Id, name: string, };

/**
 * Missing needs of one kind.
 */
export type NeedGroup = { title: string, needs: Array<NeedLine>, 
/**
 * How many more there are than are listed.
 */
more: number, };

/**
 * One missing need.
 */
export type NeedLine = { sentence: string, class: Class | null, 
/**
 * When its source was read.
 */
readAt: number | null, 
/**
 * Wider grants that the user may pick in its place.
 */
wider: Array<Wider>, };

/**
 * How Assent names itself to a server's authorization service.
 */
export type OAuthClient = { 
/**
 * The id of a pre-registered client.
 */
clientId: string | null, 
/**
 * That client's secret, if it has one.
 */
clientSecret: string | null, 
/**
 * Scopes to ask for in place of those the server suggests.
 */
scopes: Array<string>, 
/**
 * The address of a client metadata document.
 */
metadataUrl: string | null, };

/**
 * The state of the app as a whole. It answers at once, whatever the keychain does.
 */
export type Overview = { version: string, keychain: Keychain, paused: boolean, 
/**
 * Questions that wait in the pop-up.
 */
waiting: number, 
/**
 * The managed policy's file, if there is one.
 */
policy: string | null, 
/**
 * What the managed policy does, in sentences.
 */
policyRules: Array<string>, 
/**
 * The managed policy lets users add servers.
 */
mayAddServers: boolean, 
/**
 * Why servers cannot be confined on this computer, if so.
 */
noSandbox: string | null, 
/**
 * Faults to show on every screen, such as a damaged file or an invalid policy.
 */
problems: Array<string>, 
/**
 * The user has neither finished nor dismissed the tour.
 */
tour: boolean, };

/**
 * A stretch of text.
 */
export type Part = { "type": "text", text: string, } | { "type": "mark", text: string, label: string, class: Class | null, harmless: string | null, } | { "type": "gap", bytes: number, };

/**
 * A caller or a recipient, as the user configured it.
 */
export type Party = { kind: PartyKind, name: string, 
/**
 * A server's command or a server's or model's URL, with secrets masked.
 */
identity: string | null, };

/**
 * What sort of caller or recipient a [`Party`] is.
 */
export type PartyKind = "app" | "chat" | "person" | "server" | "model";

/**
 * The times from `from` up to but not including `to`. A missing end is open.
 */
export type Period = { from?: number | null, to?: number | null, };

export interface PopupCommands {
  /** The question to show, if any waits. */
  current: { args: Record<string, never>; result: AskView | null };
  /** Answers the question with this id. On a failure the question stays. */
  answer: { args: { id: number; answer: Answer }; result: null };
  /** A page of the whole request, from 0, as it is or as "send without" would send it. */
  request_page: { args: { id: number; without: boolean; page: number }; result: RequestPage };
  /** Calls one marked value harmless from now on, and judges the question again. */
  mark_harmless: { args: { id: number; key: string }; result: null };
}

/**
 * A source whose text may go anywhere.
 */
export type PublicSource = { server: Id, 
/**
 * A folder, repository or channel. Absent for the whole server.
 */
place: string | null, };

/**
 * What one recipient was sent, over the whole log. Each list has its most frequent items, in that order.
 */
export type Received = { sent: number, stopped: number, 
/**
 * The time of the latest request that was sent.
 */
last: number | null, tools: Array<ActivityCount>, classes: Array<ActivityCount>, sources: Array<ActivityCount>, destinations: Array<ActivityCount>, };

/**
 * Anyone that data leaves for.
 */
export type Recipient = { "type": "server", id: Id, } | { "type": "app", id: Id, } | { "type": "model", id: Id, };

/**
 * An endpoint that Assent connects to.
 */
export type Remote = { 
/**
 * An `http` or `https` address.
 */
url: string, 
/**
 * Sent with every request.
 */
headers: { [key in string]: string }, 
/**
 * A client registered beforehand. Without one, Assent registers itself when asked to sign in.
 */
oauth: OAuthClient | null, };

/**
 * Part of a request, laid out for reading.
 */
export type RequestPage = { fields: Array<Field>, 
/**
 * Something was left out of this page. `request_page` gives all of it.
 */
abridged: boolean, 
/**
 * The number of the page after this one.
 */
next: number | null, };

/**
 * MCP resource and resource template definitions.
 */
export type ResourceLists = { resources: Array<JsonValue>, templates: Array<JsonValue>, };

/**
 * A new or changed tool, prompt or set of instructions.
 */
export type ReviewItem = { kind: ItemKind, name: string, description: string, 
/**
 * The whole definition as indented text.
 */
definition: string, 
/**
 * The definition that was approved before, if it changed.
 */
before: string | null, 
/**
 * A tool's proposed level.
 */
level: Level | null, 
/**
 * How confirming it as a read makes Assent ask less.
 */
leniency?: string, warnings: Array<string>, };

/**
 * What the person runs by hand. Arguments are JSON text, so that numbers keep their digits.
 */
export type Run = { "type": "tool", name: string, arguments: string, } | { "type": "prompt", name: string, arguments: string, } | { "type": "read", uri: string, };

/**
 * The tour's two sample servers. Notes has `list_notes` and `read_note {title}`; Outbox has
 * `send_message {to, subject, body}` and `list_sent`. The note "Trip to Lisbon" holds a card number.
 */
export type Samples = { notes: Named, outbox: Named, };

/**
 * What the user granted a confined server.
 */
export type Sandbox = { 
/**
 * Paths that it may read and write.
 */
folders: Array<string>, 
/**
 * Paths that it may only read.
 */
files: Array<string>, 
/**
 * Off means every kind of socket.
 */
network: boolean, };

/**
 * A likely cause of a failure, and the argument for `set_sandbox` that mends it.
 */
export type SandboxFix = { reason: string, sandbox: Sandbox | null, };

/**
 * A request or result that shares something new.
 */
export type SendAsk = { 
/**
 * One sentence about what is new.
 */
sentence: string, 
/**
 * The caller of a request, or the server that a result came from.
 */
from: Party, to: Party, 
/**
 * The tool or prompt name, or words such as "read a resource".
 */
action: string, 
/**
 * The server's own description of the tool: foreign text.
 */
description: string | null, 
/**
 * It goes to an app or a model, so "send without" leaves stand-ins.
 */
isResult: boolean, groups: Array<NeedGroup>, 
/**
 * Look-alike destinations and similar.
 */
warnings: Array<string>, 
/**
 * What else to know: why it asks every time, or how long a grant can last.
 */
notes: Array<string>, 
/**
 * The first page of the request, with long unmarked stretches left out.
 */
request: RequestPage, 
/**
 * The lifetimes on offer, shortest first.
 */
lifetimes: Array<Span>, 
/**
 * What "never allow" would forbid. Absent if it is not on offer.
 */
never: string | null, 
/**
 * Whether there are marked parts to send without.
 */
without: boolean, 
/**
 * When the caller is told to try again. The question stays after that.
 */
heldUntil: number | null, };

/**
 * A server's own page.
 */
export type ServerDetail = { server: ServerView, tools: Array<ToolView>, 
/**
 * Approved MCP prompt definitions.
 */
prompts: Array<JsonValue>, 
/**
 * The last lines of its standard error.
 */
log: Array<string>, };

/**
 * A server as the user types it. A secret that is left masked keeps its value.
 */
export type ServerDraft = { name: string, transport: Transport, timeoutS: number | null, 
/**
 * Run one process for each app.
 */
perApp: boolean, };

/**
 * A server as it would run.
 */
export type ServerProposal = { id: Id, name: string, 
/**
 * With secrets masked.
 */
transport: Transport, 
/**
 * The same with nothing masked, shown when the user asks to reveal it.
 */
revealed: Transport, 
/**
 * How it differs from what the user approved before. Empty for a new server.
 */
differences: Array<string>, warnings: Array<string>, 
/**
 * The proposed confinement of a local server.
 */
sandbox: Sandbox | null, };

/**
 * A row of the server list.
 */
export type ServerView = { id: Id, name: string, transport: Transport, 
/**
 * The command or URL on one line.
 */
identity: string, timeoutS: number | null, perApp: boolean, standing: Standing, status: Status, 
/**
 * Absent for a remote or an unconfined server.
 */
sandbox: Sandbox | null, 
/**
 * By its sandbox or by the user's word.
 */
contained: boolean, markedContained: boolean, signedIn: boolean, tools: number, 
/**
 * New or changed items that are withheld until `review_server`.
 */
withheld: number, warnings: Array<string>, 
/**
 * Set when the sandbox is the likely cause of a failure.
 */
fix: SandboxFix | null, };

/**
 * What the user can set for the whole app. Changes that widen access ask in the pop-up.
 */
export type Settings = { 
/**
 * Ask on every change.
 */
strict: boolean, 
/**
 * Absent to keep activity for ever.
 */
retentionDays: number | null, 
/**
 * The loopback port of the gateway's HTTP endpoint, if it is on.
 */
httpPort: number | null, classes: Array<CustomClass>, publicSources: Array<PublicSource>, harmless: Array<Harmless>, };

/**
 * How long an answer holds.
 */
export type Span = "once" | "chat" | "hour" | "always";

/**
 * Whether a server may run.
 */
export type Standing = { "type": "approved" } | { "type": "disabled" } | { "type": "unapproved" } | { "type": "changed" } | { "type": "blocked", reason: string, };

/**
 * What a server is doing.
 */
export type Status = { "type": "stopped" } | { "type": "starting" } | { "type": "running" } | { "type": "needsSignIn" } | { "type": "failed", reason: string, };

/**
 * A file before and after a switch-over.
 */
export type SwitchPreview = { before: string, after: string, };

/**
 * An approved tool.
 */
export type ToolView = { name: string, 
/**
 * What apps call it.
 */
offeredName: string, description: string, inputSchema: JsonValue, level: Level, 
/**
 * The argument that the user named as the destination.
 */
destination: string | null, };

/**
 * What one server puts before a model and the user has not seen.
 */
export type ToolsReview = { id: Id, server: Party, items: Array<ReviewItem>, 
/**
 * How many items are as they were approved, and keep working.
 */
unchanged: number, };

/**
 * A part of the interface that reloads as one.
 */
export type Topic = "overview" | "servers" | "apps" | "models" | "grants" | "activity" | "asks";

/**
 * How a server is reached. With the entry's id, this is the server's identity.
 */
export type Transport = { "type": "local" } & Local | { "type": "remote" } & Remote;

/**
 * What checking the chain found.
 */
export type Verification = { 
/**
 * Rows that are as they were written.
 */
intact: number, 
/**
 * Rows that cannot be checked, because they were written without a keychain or under an earlier key.
 */
unchained: number, 
/**
 * How many faults there are. None means that the log is whole.
 */
faultCount: number, 
/**
 * The first hundred of them.
 */
faults: Array<ActivityFault>, };

/**
 * A wider grant on offer.
 */
export type Wider = { key: string, label: string, };
