// Markdown as tokens. No text ever becomes HTML.
import { Lexer, type MarkedToken, type Token } from "marked";

/** Past these, a reply is shown as plain text. */
const LONGEST = 200_000;
const DEEPEST = 24;

function inner(token: Token): Token[] {
  const known = token as MarkedToken;
  if (known.type === "table") return [known.header, ...known.rows].flat().flatMap((cell) => cell.tokens);
  return ("items" in known ? known.items : "tokens" in known ? known.tokens : []) ?? [];
}

function depth(tokens: Token[]): number {
  return tokens.reduce((deepest, token) => Math.max(deepest, 1 + depth(inner(token))), 0);
}

/** The blocks of a text. Those that it shares with `before` stay the same objects, and are not drawn again. */
export function lex(text: string, before: Token[]): Token[] | undefined {
  if (text.length > LONGEST) return undefined;
  try {
    const tokens = Lexer.lex(text, { gfm: true, breaks: true });
    const kept = tokens.map((token, index) => (before[index]?.raw === token.raw ? before[index] : token));
    return depth(kept) > DEEPEST ? undefined : kept;
  } catch {
    // The parser calls itself for each level of nesting.
    return undefined;
  }
}

/** No extension is in use, so every token is one of the parser's own. */
export function known(tokens: Token[] | undefined): MarkedToken[] {
  return (tokens ?? []) as MarkedToken[];
}

const entities = new Map<string, string>();

/** Puts characters in place of `&amp;` and its like. Only the entity itself reaches the HTML parser. */
export function decode(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    if (!entities.has(entity)) {
      entities.set(entity, new DOMParser().parseFromString(`<body>${entity}`, "text/html").body.textContent);
    }
    return entities.get(entity) ?? entity;
  });
}

/** The address, if Assent can open it. Its host is in ASCII, so look-alike letters show. */
export function openable(address: string): URL | undefined {
  try {
    const url = new URL(decode(address));
    return ["http:", "https:", "mailto:"].includes(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}
