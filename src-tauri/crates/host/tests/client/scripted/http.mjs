// The scripted server over Streamable HTTP on loopback. It prints its port, and ends with its input.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { authority } from './oauth.mjs';

export function serveHttp(options, state, record, handle) {
  let session = null;
  let sessions = 0;
  let interrupted = null;
  let listening = null;
  const guard = options.oauth && authority(options.oauth, record);
  const stream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();

  function get(request, response) {
    if (!options.onlySse && request.headers['mcp-session-id'] !== session) return response.writeHead(404).end();
    stream(response);
    if (options.onlySse) return response.write('event: endpoint\ndata: /messages\n\n');
    const send = (message) => response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
    if (request.headers['last-event-id'] === 'half-way') return send({ id: interrupted, result: { resumed: true } });
    state.unasked = send;
    listening = response;
    record({ listening: true });
  }

  function post(request, response, message) {
    const tool = message.method === 'tools/call' && message.params.name;
    if (options.onlySse) return response.writeHead(405).end();
    if (message.method === 'initialize') response.setHeader('mcp-session-id', (session = `session-${++sessions}`));
    else if (request.headers['mcp-session-id'] && request.headers['mcp-session-id'] !== session)
      return response.writeHead(404).end();
    if (message.id === undefined || !message.method) return handle(message), response.writeHead(202).end();
    if (tool === 'cut') return request.socket.destroy();
    if (tool === 'status') return response.writeHead(message.params.arguments.status).end('<h1>Sorry</h1>');
    if (tool === 'interrupt') return (interrupted = message.id), stream(response), response.end('id: half-way\nretry: 10\ndata:\n\n');
    if (tool === 'forget') (session = null), (message.params.name = 'echo'), listening?.end();
    response.on('close', () => response.writableEnded || record({ dropped: message.method }));
    if (options.http === 'json' && message.method !== 'subscriptions/listen')
      return handle(message, (json) => response.setHeader('content-type', 'application/json').end(json), () => {});
    stream(response);
    handle(message, (json) => response.write(`event: message\r\ndata: ${json}\r\n\r\n`), () => response.end());
  }

  const server = createServer(async (request, response) => {
    const body = await text(request);
    const path = new URL(request.url, 'http://localhost').pathname;
    if (path === '/moved') return response.writeHead(307, { location: options.movedTo ?? '/mcp' }).end();
    if (path === '/page') return response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Welcome');
    if (guard && !(await guard(request, response, path, body))) return;
    if (path !== '/mcp') return response.writeHead(404).end();
    const message = body ? JSON.parse(body) : undefined;
    const { method: verb, headers } = request;
    record(body.length < 1e5 ? { verb, headers, message, line: body } : { message: { method: message.method }, size: body.length });
    if (verb === 'GET') get(request, response);
    else if (verb === 'POST') post(request, response, message);
    else response.end();
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));
  process.stdin.on('end', () => process.exit()).resume();
}
