// The first-run tour. Each step is a real request through the real gate.
import type { Named, Samples } from "../lib/generated/host";
import { host } from "../lib/host";
import { Failure } from "../lib/ipc";

import { Task } from "../lib/task.svelte";
import { readResult } from "../runner/result";

export const NOTE = "Trip to Lisbon";
export const ADDRESS = "ana@partner.example";

/** Calls a tool, and gives the text of its result. */
async function call(server: Named, name: string, values: object): Promise<string> {
  const run = { type: "tool", name, arguments: JSON.stringify(values) } as const;
  const { blocks, failed } = readResult(await host("run_as_text", { id: server.id, ticket: "tour", run }));
  const text = blocks.flatMap((block) => ("text" in block ? block.text : []));
  if (failed) throw new Failure(text.join("\n"));
  return text.join("\n");
}

class Tour {
  /** The user asked for the tour after the first run. */
  again: boolean = $state(false);
  samples: Samples | undefined = $state.raw();
  note: string | undefined = $state();
  /** What became of the message. */
  ending: "sent" | "denied" | undefined = $state();
  readonly task: Task = new Task();
  readonly step: number = $derived(this.ending ? 3 : this.note !== undefined ? 2 : this.samples ? 1 : 0);

  /** Takes the next step. */
  next(): Promise<boolean> {
    return this.task.run(async () => {
      if (!this.samples) this.samples = await host("start_tour");
      else if (this.note === undefined) this.note = await call(this.samples.notes, "read_note", { title: NOTE });
      else this.ending = await this.#send(this.samples.outbox, this.note);
    });
  }

  async #send(outbox: Named, body: string): Promise<"sent" | "denied"> {
    const from = Date.now();
    try {
      await call(outbox, "send_message", { to: ADDRESS, subject: NOTE, body });
      return "sent";
    } catch (thrown) {
      // To a caller a denial is an error like any other. The log tells them apart.
      const { rows } = await host("activity", { filter: { recipient: outbox.id, from }, cursor: null, limit: 1 });
      if (rows[0]?.decision === "denied") return "denied";
      throw thrown;
    }
  }

  async end(keep: boolean): Promise<void> {
    await host("end_tour", { keep });
    this.again = false;
    this.samples = this.note = this.ending = undefined;
  }
}

export const tour = new Tour();
