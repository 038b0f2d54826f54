// Short messages at the foot of the window.
import type { Task } from "../lib/task.svelte";

export interface Message {
  text: string;
  tone: "info" | "good" | "danger";
}

const SHOWN_MS = 6000;

class Messages {
  list: Message[] = $state.raw([]);

  /** A failure stays until it is dismissed. Anything else leaves by itself, or when the next one comes. */
  say(text: string, tone: Message["tone"] = "good"): void {
    const message: Message = { text, tone };
    this.list = [...this.list.filter((old) => old.tone === "danger" && old.text !== text).slice(-2), message];
    if (tone !== "danger") setTimeout(() => this.dismiss(message), SHOWN_MS);
  }

  dismiss(message: Message): void {
    this.list = this.list.filter((other) => other !== message);
  }
}

export const messages = new Messages();

/** Tells of a task's failure, if it had one. */
export function report({ failure }: Task): void {
  if (failure) messages.say(failure.message, failure.declined ? "info" : "danger");
}

/** Runs a task whose failure has no place of its own on the screen. */
export async function attempt(task: Task, work: () => Promise<unknown>): Promise<void> {
  await task.run(work);
  report(task);
}
