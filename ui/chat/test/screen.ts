// The chat screen on a fake host that holds one chat.
import type { Account, ChatChange, ChatCommands, ChatStatus, MessageView } from "../../lib/generated/chat";
import type { ModelView } from "../../lib/generated/host";
import type { Handlers } from "../../lib/test/desktop";
import { test as base, type MainWindow } from "../../shell/test/window";

export { expect, failed } from "../../shell/test/window";

export const LOCAL: ModelView = {
  id: "m1",
  name: "Ollama",
  endpoint: { format: "openai", url: "http://127.0.0.1:11434/v1", key: null },
  access: { classes: [], contained: true },
};

export const RICH = [
  "## The plan",
  "Book **two** nights &amp; see [the hotel](https://hotel.example/rooms?a=1&b=2), or run `trip --go`.",
  "1. Flights\n2. Hotel\n   - [x] Deposit\n   - [ ] Late check-in",
  "| Day | Cost |\n|---|--:|\n| Monday | 120 |",
  '```python\ndef total(days):  # in euros\n    return "sum", 120 * days\n```',
].join("\n\n");

export function typed(index: number, text: string): MessageView {
  return { index, text, kind: { type: "typed" }, hidden: false };
}

export function reply(index: number, text: string): MessageView {
  return { index, text, kind: { type: "reply", model: "qwen3:8b", complete: true }, hidden: false };
}

export function card(index: number): MessageView {
  const plain: Account = {
    to: "Ollama",
    classes: [],
    sources: [],
    destinations: [],
    basis: "nothingNew",
    grants: [],
    reduced: false,
  };
  const sent: Account = {
    ...plain,
    to: "Mail",
    classes: ["financial"],
    sources: ["Notes"],
    destinations: ["ana@partner.example"],
    basis: "answer",
    grants: ["Use “send_message” on Mail"],
  };
  const card = { kind: "tool", name: "send_message", server: "Mail", state: "done", sent, returned: plain } as const;
  const input = JSON.stringify({ to: "ana@partner.example", body: "The deposit is due." }, null, 2);
  return { index, text: "Sent.", kind: { type: "card", card, arguments: input }, hidden: false };
}

export class ChatScreen {
  endpoints: ModelView[] = [LOCAL];
  messages: MessageView[] = [];
  draft: string = "";
  revision: number = 1;
  status: ChatStatus = {
    title: "",
    setup: { endpoint: "m1", model: "qwen3:8b", servers: null },
    length: 0,
    first: 0,
    running: false,
    problem: null,
    unsaved: null,
  };

  constructor(readonly main: MainWindow) {
    main.host({ models: () => this.endpoints });
    this.handle({
      list: ({ search }) =>
        this.status.length && this.status.title.includes(search)
          ? [{ id: "c1", title: this.status.title, updated: Date.now(), excerpt: null }]
          : [],
      start: () => "c1",
      open: () => ({
        revision: this.revision,
        status: this.status,
        draft: this.draft,
        messages: this.messages.slice(-30),
      }),
      earlier: ({ before }) => this.messages.slice(Math.max(0, before - 30), before),
      keep_draft: ({ text }) => ((this.draft = text), null),
      send: async ({ draft }) => {
        await this.add(typed(this.messages.length, draft.text));
        return this.update({ running: true, title: draft.text });
      },
      stop: () => this.update({ running: false }),
      retry: () => this.update({ running: true, problem: null }),
      set_up: ({ setup }) => this.update({ setup }),
      rename: ({ title }) => this.update({ title }),
      model_names: () => ["qwen3:8b", "gemma3:4b"],
    });
  }

  handle(handlers: Handlers<ChatCommands>): void {
    this.main.desktop.handle("chat_command", handlers);
  }

  calls(name: keyof ChatCommands): unknown[] {
    return this.main.desktop.calls(name);
  }

  open(messages: MessageView[] = [], status: Partial<ChatStatus> = {}): Promise<void> {
    this.messages = messages;
    this.status = {
      ...this.status,
      title: messages.length ? "Trip to Lisbon" : "",
      length: messages.length,
      ...status,
    };
    return this.main.open(messages.length ? "chat/c1" : "chat");
  }

  emit(change: ChatChange): Promise<void> {
    return this.main.desktop.emit("chat", { chat: "c1", revision: ++this.revision, change });
  }

  add(message: MessageView): Promise<void> {
    this.messages = [...this.messages, message];
    return this.emit({ type: "message", message });
  }

  async update(fields: Partial<ChatStatus>): Promise<null> {
    this.status = { ...this.status, length: this.messages.length, ...fields };
    await this.emit({ type: "status", status: this.status });
    return null;
  }
}

export const test = base.extend<{ chat: ChatScreen }>({
  chat: ({ main }, use) => use(new ChatScreen(main)),
});
