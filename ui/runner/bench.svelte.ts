// What was typed for an item and what came back. It lasts while the window does, so changing screens loses nothing.
import { Form } from "../lib/form/draft.svelte";
import { host } from "../lib/host";
import { Task } from "../lib/task.svelte";
import type { Item } from "./items";

export class Bench {
  readonly form: Form;
  readonly task: Task = new Task();
  result: { json: string; ms: number } | undefined = $state.raw();
  #ticket: string = "";

  constructor(
    readonly server: string,
    readonly item: Item,
  ) {
    this.form = new Form(item.schema);
  }

  async run(): Promise<void> {
    const json = this.form.read();
    if (json === undefined) return;
    await this.task.run(async () => {
      const started = performance.now();
      this.result = undefined;
      this.#ticket = String(Math.random());
      const answer = await host("run_as_text", { id: this.server, ticket: this.#ticket, run: this.item.run(json) });
      this.result = { json: answer, ms: performance.now() - started };
    });
  }

  cancel(): Promise<unknown> {
    return host("cancel_run", { ticket: this.#ticket });
  }
}

const benches: Record<string, Bench | undefined> = {};

/** The same bench each time, until the item's schema changes. */
export function benchFor(server: string, item: Item): Bench {
  return (benches[JSON.stringify([server, item.kind, item.key, item.schema])] ??= new Bench(server, item));
}

/** Where the runner was left. */
export const place: { server: string; shelf: "tools" | "resources" | "prompts"; key: string } = $state({
  server: "",
  shelf: "tools",
  key: "",
});
