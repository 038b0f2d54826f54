// A scripted MCP server. Its one argument is a JSON object of options; the tests show what each does.
// Everything that it receives is appended to `options.journal`, one JSON object a line.
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveHttp } from './http.mjs';

const options = JSON.parse(process.argv[2]);
const MODERN = '2026-07-28';
const META = 'io.modelcontextprotocol/';
const record = (entry) => appendFileSync(options.journal, JSON.stringify(entry) + '\n');
const starts = () => readFileSync(options.journal, 'utf8').split('"started"').length - 1;
const text = (value) => ({ content: [{ type: 'text', text: value }] });
const never = new Promise(() => {});
const FORM = { message: 'Name?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } };

class Failure {
  constructor(code, message, data) {
    Object.assign(this, { code, message, data });
  }
}

const state = { probed: false, listeners: new Map(), answers: new Map(), unasked: null, task: null };
const definitions = options.tools ?? [{ name: 'echo', inputSchema: { type: 'object' } }];
const capabilities = { tools: { listChanged: true }, prompts: {}, resources: { subscribe: true } };

function announce(method, params, wanted) {
  state.unasked?.({ method, params });
  for (const [id, { send, filter }] of state.listeners)
    if (wanted(filter)) send({ method, params: { ...params, _meta: { [META + 'subscriptionId']: id } } });
}

function ask(send, method, params) {
  const id = `question-${state.answers.size}`;
  return new Promise((resolve) => (state.answers.set(id, resolve), send({ id, method, params })));
}

const tools = {
  echo: (args) => text(JSON.stringify(args)),
  hang: () => never,
  fail: ({ code, data }) => Promise.reject(new Failure(code, 'scripted failure', data)),
  result: (result) => result,
  // Answers with exactly this JSON text, with the id first or last.
  raw({ json, padding = 0, idLast }, { id, send }) {
    const result = `"result":${json.replace('PADDING', 'x'.repeat(padding))}`;
    send(idLast ? `{${result},"jsonrpc":"2.0","id":${id}}` : `{"jsonrpc":"2.0","id":${id},${result}}`);
    return never;
  },
  crash() {
    console.error('Error: the disk is on fire\n    at burn (fire.js:1:1)');
    process.exit(3);
  },
  shout({ lines, line }) {
    for (let n = 0; n < lines; n++) console.error(line);
    console.error('the end');
    return text('done');
  },
  deaf(_, { id, send }) {
    send({ id, result: text('not listening') });
    process.stdin.pause();
    const timer = setInterval(() => {
      if (readFileSync(options.journal, 'utf8').includes('"wake"')) clearInterval(timer), process.stdin.resume();
    }, 20);
    return never;
  },
  progress(_, { send, params }) {
    for (const progress of [1, 2])
      send({ method: 'notifications/progress', params: { progressToken: params._meta.progressToken, progress, total: 2 } });
    return text('done');
  },
  change() {
    definitions.push({ name: `added${definitions.length}`, inputSchema: { type: 'object' } });
    announce('notifications/tools/list_changed', {}, (filter) => filter.toolsListChanged);
    return text('changed');
  },
  touch({ uri }) {
    announce('notifications/resources/updated', { uri }, (filter) => filter.resourceSubscriptions?.includes(uri));
    return text('touched');
  },
  ask: async ({ method = 'elicitation/create' }, { send }) => text(JSON.stringify(await ask(send, method, FORM))),
  task({ outcome }) {
    state.task = { outcome, polls: 0, answers: null };
    return { resultType: 'task', taskId: 'task-1', status: 'working', pollIntervalMs: 1 };
  },
  downgrade() {
    options.era = 'legacy';
    return text('downgraded');
  },
};

function poll() {
  const { task } = state;
  const base = { taskId: 'task-1', pollIntervalMs: 1 };
  if (task.outcome === 'endless') return { ...base, status: 'working' };
  if (task.outcome === 'failed') return { ...base, status: 'failed', error: { code: -32020, message: 'it broke' } };
  // The question is repeated after it was answered, as a server that lags behind may do.
  if (!task.answers || ++task.polls < 2)
    return { ...base, status: 'input_required', inputRequests: { who: { method: 'elicitation/create', params: FORM } } };
  return { ...base, status: 'completed', result: text(JSON.stringify(task.answers)) };
}

function listTools(cursor) {
  if (options.pages === 'loop') return { tools: [], nextCursor: 'again' };
  const page = Number(cursor ?? 0);
  if (!options.pages) return { tools: definitions, ttlMs: options.ttlMs };
  const tools = Array.from({ length: 500 }, (_, n) => ({ name: `tool${page * 500 + n}`, inputSchema: {} }));
  return { tools, nextCursor: page + 1 < options.pages ? String(page + 1) : undefined };
}

async function discover({ id, send, close }) {
  state.probed = true;
  switch (options.discover) {
    case 'silent': return never;
    case 'exit': return process.exit(1);
    case 'choke': return console.error("input_value='server/discover'"), (state.choked = true), never;
    case 'wrong-id': return send({ id: id + 1000, result: {} }), close(), never;
    case 'null-id': return send({ id: null, error: { code: -32600, message: 'no' } }), close(), never;
    case 'empty-stream': return close(), never;
    case 'older': return { supportedVersions: ['2025-11-25'], capabilities };
    case 'refuse-version': throw new Failure(-32022, 'no', { supported: ['2025-06-18'] });
    case 'future': throw new Failure(-32022, 'no', { supported: ['2031-01-01'] });
  }
  if (options.era === 'legacy') throw new Failure(-32601, 'Method not found');
  return { supportedVersions: [MODERN], capabilities, instructions: 'Be kind.' };
}

async function answer(context) {
  const { id, method, params, send } = context;
  if (state.choked) return never;
  if (method === 'server/discover') return discover(context);
  if (options.era === 'legacy' && params._meta?.[META + 'protocolVersion'])
    throw new Failure(-32022, 'no', { supported: ['2025-11-25'] });
  switch (method) {
    case 'initialize':
      if (options.era === 'modern' || (state.probed && options.firstEraWins)) throw new Failure(-32601, 'no handshake');
      if (!options.http) state.unasked = send;
      return { protocolVersion: options.version ?? params.protocolVersion, capabilities, instructions: 'Be kind.' };
    case 'tools/list': return listTools(params.cursor);
    case 'prompts/list':
      if (options.brokenPrompts) throw new Failure(-32603, 'no templates folder');
      return { prompts: [{ name: 'greet' }], ttlMs: 3_600_000 };
    case 'resources/list': return { resources: [{ uri: 'note://a', name: 'a' }] };
    case 'resources/templates/list': throw new Failure(-32601, 'Method not found');
    case 'tools/call': return tools[params.name](params.arguments ?? {}, context);
    case 'tasks/get': return poll();
    case 'tasks/update': return (state.task.answers = params.inputResponses), {};
    case 'subscriptions/listen':
      state.listeners.set(id, { send, filter: params.notifications });
      send({ method: 'notifications/subscriptions/acknowledged', params: { _meta: { [META + 'subscriptionId']: id } } });
      return never;
    default: return {};
  }
}

/** Handles one message. `write` takes a line of JSON; `close` ends an HTTP response. */
async function handle(message, write, close) {
  const send = (reply) => write(typeof reply === 'string' ? reply : JSON.stringify({ jsonrpc: '2.0', ...reply }));
  const { id, method, params = {} } = message;
  if (!method) return state.answers.get(id)?.(message.result ?? message.error);
  if (id === undefined) return;
  try {
    send({ id, result: await answer({ id, method, params, send, close }) });
  } catch (error) {
    send({ id, error });
  }
  close();
}

record({ started: process.pid });
if (options.http) {
  serveHttp(options, state, record, handle);
} else {
  if (starts() <= options.failedStarts) console.error('fatal: not yet'), process.exit(1);
  if (options.banner) console.log(options.banner);
  if (starts() === 1) await sleep(options.firstDelayMs ?? 0);
  createInterface({ input: process.stdin })
    .on('line', (line) => {
      const message = JSON.parse(line);
      record(line.length < 1e5 ? { message, line } : { message: { method: message.method }, size: line.length });
      handle(message, (reply) => process.stdout.write(reply + '\n'), () => {});
    })
    .on('close', () => process.exit());
}
