import type { ChatEvent, ChatStatus, MessageView } from "../lib/generated/chat";
import { Failure } from "../lib/ipc";
import { chatEvents, chats } from "./commands";

/** One chat's latest messages, kept current by its events. Make it while a component starts. */
export class Conversation {
  status: ChatStatus | undefined = $state.raw();
  /** Consecutive, and ending with the chat's last. */
  messages: MessageView[] = $state.raw([]);
  failure: Failure | undefined = $state.raw();
  /** What was typed when the chat was last left. */
  draft: string = "";
  #revision: number = 0;
  /** The events that came while the chat was being read. */
  #waiting: ChatEvent[] | undefined;

  constructor(readonly id: string) {
    $effect(() => {
      void this.load();
      return chatEvents.on((event) => event.chat === id && this.#follow(event));
    });
  }

  /** How many messages come before those that are here. */
  get earlier(): number {
    return this.messages[0]?.index ?? 0;
  }

  async load(): Promise<void> {
    const waiting: ChatEvent[] = (this.#waiting = []);
    try {
      await chatEvents.ready;
      const view = await chats("open", { id: this.id });
      this.#revision = view.revision;
      [this.draft, this.status, this.messages, this.failure] = [view.draft, view.status, view.messages, undefined];
    } catch (thrown) {
      this.failure = Failure.from(thrown);
    }
    this.#waiting = undefined;
    if (!this.failure) waiting.forEach((event) => this.#follow(event));
  }

  async loadEarlier(): Promise<void> {
    const before = this.earlier;
    const page = await chats("earlier", { id: this.id, before });
    if (this.earlier === before) this.messages = [...page, ...this.messages];
  }

  #follow(event: ChatEvent): void {
    if (this.#waiting) return void this.#waiting.push(event);
    if (event.revision <= this.#revision) return;
    if (event.revision > this.#revision + 1) return void this.load();
    this.#revision = event.revision;
    const { change } = event;
    const last = this.messages.at(-1);
    if (change.type === "status") {
      this.status = change.status;
      this.messages = this.messages.filter(({ index }) => index < change.status.length);
    } else if (change.type === "text") {
      if (last) this.messages = [...this.messages.slice(0, -1), { ...last, text: last.text + change.text }];
    } else if (change.message.index > (last?.index ?? -1)) {
      this.messages = [...this.messages, change.message];
    } else {
      this.messages = this.messages.map((old) => (old.index === change.message.index ? change.message : old));
    }
  }
}
