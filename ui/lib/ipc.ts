// The one seam between the pages and the desktop process.
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";

/** A command that did not succeed. `declined` means that the user said no in the pop-up. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly declined: boolean = false,
  ) {
    super(message);
  }

  /** Reads what a command rejected with: the host's failure, or Tauri's own text. */
  static from(thrown: unknown): Failure {
    if (thrown instanceof Failure) return thrown;
    if (typeof thrown !== "object" || thrown === null) return new Failure(String(thrown));
    if ("type" in thrown && thrown.type === "declined") return new Failure("You said no, so nothing changed.", true);
    return new Failure("message" in thrown ? String(thrown.message) : JSON.stringify(thrown));
  }
}

/** The shape of a generated command interface. */
export type CommandSet<Set> = Record<keyof Set, { args: object; result: unknown }>;

/** Calls one command of a set. It rejects with a `Failure`. */
export type Caller<Set extends CommandSet<Set>> = <Name extends keyof Set>(
  name: Name,
  ...args: Set[Name]["args"] extends Record<string, never> ? [] : [Set[Name]["args"]]
) => Promise<Set[Name]["result"]>;

/** The Tauri commands, each of which carries one set. */
export type Channel = "main_command" | "popup_command" | "shell_command" | "chat_command" | "frame_command";

/** Gives the typed caller of a set, as in `commands<PopupCommands>("popup_command")`. */
export function commands<Set extends CommandSet<Set>>(channel: Channel): Caller<Set> {
  return async (name, ...[args]) => {
    try {
      return await invoke(channel, { command: { name, args: args ?? {} } });
    } catch (thrown) {
      throw Failure.from(thrown);
    }
  };
}

/** An event of the desktop process. */
export interface Events<Payload> {
  /** Settles once no event can be missed. */
  ready: Promise<unknown>;
  /** Adds a handler, and gives the function that removes it. */
  on(handler: (payload: Payload) => void): () => void;
}

/** Follows an event for as long as the page lives. Call it once for each name. */
export function events<Payload>(name: "changed" | "chat" | "navigate"): Events<Payload> {
  const handlers = new Set<(payload: Payload) => void>();
  return {
    ready: listen<Payload>(name, ({ payload }) => handlers.forEach((handler) => handler(payload))),
    on(handler) {
      handlers.add(handler);
      return () => handlers.delete(handler);
    },
  };
}
