// A server as it is being typed. Drafts outlive their sheet, in memory only, since they may hold secrets.
import type { OAuthClient, ServerDraft, ServerView, Transport } from "../lib/generated/host";
import { host } from "../lib/host";

export interface Pair {
  name: string;
  value: string;
}

type Faults = Partial<Record<"name" | "line" | "pairs" | "timeout", string>>;

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

function quoted(word: string): string {
  return /^[\w@%+=:,./•-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

function lineOf(transport: Transport): string {
  return transport.type === "remote" ? transport.url : [transport.command, ...transport.args].map(quoted).join(" ");
}

function pairsOf(record: Partial<Record<string, string>>): Pair[] {
  return Object.entries(record).map(([name, value]) => ({ name, value: value ?? "" }));
}

export class Draft {
  name: string = $state("");
  /** A command line or an address. */
  line: string = $state("");
  env: Pair[] = $state([]);
  headers: Pair[] = $state([]);
  cwd: string = $state("");
  timeout: string = $state("");
  perApp: boolean = $state(false);
  oauth = $state({ clientId: "", clientSecret: "", scopes: "", metadataUrl: "" });
  faults: Faults = $state.raw({});
  readonly remote: boolean = $derived(/^\s*https?:\/\//i.test(this.line));

  constructor(readonly server?: ServerView) {
    if (!server) return;
    const { transport } = server;
    this.name = server.name;
    this.line = lineOf(transport);
    this.timeout = String(server.timeoutS ?? "");
    this.perApp = server.perApp;
    if (transport.type === "local") {
      this.env = pairsOf(transport.env);
      this.cwd = transport.cwd ?? "";
    } else {
      const { clientId, clientSecret, scopes, metadataUrl } = transport.oauth ?? {};
      this.headers = pairsOf(transport.headers);
      this.oauth.clientId = clientId ?? "";
      this.oauth.clientSecret = clientSecret ?? "";
      this.oauth.scopes = scopes?.join(" ") ?? "";
      this.oauth.metadataUrl = metadataUrl ?? "";
    }
  }

  get #pairs(): Pair[] {
    const pairs = this.remote ? this.headers : this.env;
    return pairs.map(({ name, value }) => ({ name: name.trim(), value })).filter(({ name, value }) => name || value);
  }

  /** Marks what is at fault, and says whether nothing is. */
  check(): boolean {
    const faults: Faults = {};
    const names = this.#pairs.map(({ name }) => name);
    const twice = names.find((name, index) => names.indexOf(name) !== index);
    if (!this.name.trim()) faults.name = "Give it a name.";
    if (!this.line.trim()) faults.line = "Enter the command that starts it, or its address.";
    if (/^\s*(\{|"[^"]*"\s*:)/.test(this.line)) faults.line = "This looks like JSON. Paste it under Import instead.";
    if (twice) faults.pairs = `${twice} is there twice.`;
    if (names.includes("")) faults.pairs = "Every value needs a name.";
    if (!/^\s*([1-9]\d{0,5})?\s*$/.test(this.timeout)) faults.timeout = "Enter a whole number of seconds, such as 120.";
    this.faults = faults;
    return Object.keys(faults).length === 0;
  }

  async finish(): Promise<ServerDraft> {
    return {
      name: this.name.trim(),
      transport: this.remote ? this.#remote() : await this.#local(),
      timeoutS: Number(this.timeout) || null,
      perApp: this.perApp,
    };
  }

  #record(): Record<string, string> {
    return Object.fromEntries(this.#pairs.map(({ name, value }) => [name, value]));
  }

  #remote(): Transport {
    const typed = this.oauth;
    const oauth: OAuthClient = {
      clientId: typed.clientId.trim() || null,
      clientSecret: typed.clientSecret.trim() || null,
      scopes: typed.scopes.split(/[\s,]+/).filter(Boolean),
      metadataUrl: typed.metadataUrl.trim() || null,
    };
    const used = Object.values(typed).some((value) => value.trim());
    return { type: "remote", url: this.line.trim(), headers: this.#record(), oauth: used ? oauth : null };
  }

  async #local(): Promise<Transport> {
    const [env, cwd, old] = [this.#record(), this.cwd.trim() || null, this.server?.transport];
    // An untouched command is never split again, so that a rename cannot change the server's identity.
    if (old?.type === "local" && this.line === lineOf(old)) return { ...old, env, cwd };
    const words = await host("split_command", { line: this.line.trim() });
    // `KEY=value command`, as servers' instructions often have it.
    for (let found; (found = ASSIGNMENT.exec(words[0] ?? "")); words.shift()) env[found[1] ?? ""] = found[2] ?? "";
    return { type: "local", command: words[0] ?? "", args: words.slice(1), env, cwd };
  }
}

const drafts: Record<string, Draft | undefined> = {};

/** The unfinished draft for a server, or for a new one. */
export function draftFor(server?: ServerView): Draft {
  return (drafts[server?.id ?? ""] ??= new Draft(server));
}

export function discard(draft: Draft): void {
  drafts[draft.server?.id ?? ""] = undefined;
}
