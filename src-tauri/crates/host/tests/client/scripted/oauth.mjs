// An authorization server beside the scripted server, and the check of the tokens that it issues.
import { createHash, randomUUID } from 'node:crypto';

/** Returns a handler that answers a request itself, or returns true to let it through to `/mcp`. */
export function authority(options, record) {
  const codes = new Map();
  const accessTokens = new Map();
  const refreshTokens = new Map();
  let outage = false;

  function issue(scope) {
    const tokens = { access_token: randomUUID(), refresh_token: randomUUID(), token_type: 'Bearer' };
    accessTokens.set(tokens.access_token, scope);
    refreshTokens.set(tokens.refresh_token, scope);
    return { ...tokens, expires_in: options.expiresIn ?? 3600 };
  }

  function token(form) {
    if (form.grant_type === 'refresh_token') {
      const scope = refreshTokens.get(form.refresh_token);
      return refreshTokens.delete(form.refresh_token) && issue(scope);
    }
    const asked = codes.get(form.code);
    return asked?.code_challenge === createHash('sha256').update(form.code_verifier).digest('base64url') && issue(asked.scope);
  }

  return (request, response, path, body) => {
    const origin = `http://${request.headers.host}`;
    const json = (value, status = 200) => void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    const form = Object.fromEntries(new URLSearchParams(body || new URL(request.url, origin).search));
    const challenge = (status, extra) =>
      void response.writeHead(status, { 'www-authenticate': `Bearer resource_metadata="${origin}/resource", ${extra}` }).end();
    if (path !== '/mcp') record({ path, form, headers: request.headers });
    switch (path) {
      case '/resource':
        return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
      case '/.well-known/oauth-authorization-server':
        return json({
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          revocation_endpoint: `${origin}/revoke`,
          code_challenge_methods_supported: ['S256'],
          ...options.metadata,
        });
      case '/register':
        return json({ ...JSON.parse(body), client_id: randomUUID(), client_secret: randomUUID() }, 201);
      case '/authorize': {
        const code = randomUUID();
        codes.set(code, form);
        const query = new URLSearchParams({ code, state: form.state, iss: options.iss ?? origin });
        return void response.writeHead(302, { location: `${form.redirect_uri}?${query}` }).end();
      }
      case '/token': {
        if (outage) return json({}, 503);
        const tokens = token(form);
        return tokens ? json(tokens) : json({ error: 'invalid_grant' }, 400);
      }
      case '/revoke':
        return json({});
      // What the tests do to the service.
      case '/expire':
        accessTokens.clear();
        if ('all' in form) refreshTokens.clear();
        outage = 'outage' in form;
        return json({});
      case '/mcp': {
        const scope = accessTokens.get(request.headers.authorization?.slice('Bearer '.length));
        if (scope === undefined || options.rejectAll) return challenge(401, 'scope="read"');
        if (body.includes('"write"') && !scope.includes('write')) return challenge(403, 'error="insufficient_scope", scope="write"');
      }
    }
    return true;
  };
}
