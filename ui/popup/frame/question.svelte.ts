import type { Answer, Ask, AskView, PopupCommands } from "../../lib/generated/host";
import type { FrameCommands } from "../../lib/generated/shell";
import { commands, events } from "../../lib/ipc";
import { Task } from "../../lib/task.svelte";
import { Guard } from "./guard.svelte";

export const host = commands<PopupCommands>("popup_command");
const frame = commands<FrameCommands>("frame_command");

/** One kind of question. */
export type AskOf<Type extends Ask["type"]> = Extract<Ask, { type: Type }>;

/** What every sheet is given. */
export interface SheetProps<Type extends Ask["type"]> {
  question: Question;
  ask: AskOf<Type>;
}

/** A question on screen. Its content never changes: a change is a new question. */
export class Question {
  readonly id: number;
  readonly ask: Ask;
  readonly guard: Guard = new Guard();
  readonly task: Task = new Task();
  /** How many questions wait, this one included. */
  waiting: number = $state(1);

  constructor(
    { id, ask }: AskView,
    private readonly reload: () => Promise<void>,
  ) {
    this.id = id;
    this.ask = ask;
  }

  answer(answer: Answer): void {
    this.#settle(() => host("answer", { id: this.id, answer }));
  }

  markHarmless(key: string): void {
    this.#settle(() => host("mark_harmless", { id: this.id, key }));
  }

  /** Has the window shown at this size, in CSS pixels. The guard counts from then. */
  async present(width: number, height: number): Promise<void> {
    const pixels = (length: number): number => Math.ceil(length * devicePixelRatio);
    this.guard.arm();
    await frame("present", { id: this.id, width: pixels(width), height: pixels(height) });
    this.guard.arm();
  }

  #settle(send: () => Promise<unknown>): void {
    void this.task.run(() => send().finally(this.reload));
  }
}

/** Follows the head of the host's queue. */
export class Queue {
  head: Question | undefined = $state.raw();
  #loading: Promise<void> | undefined;
  #stale: boolean = false;

  constructor() {
    const changed = events<string>("changed");
    changed.on((topic) => topic === "asks" && void this.reload());
    void changed.ready.then(this.reload);
  }

  /** Loads one at a time, so that a flood of changes costs one more load and answers keep their order. */
  reload = (): Promise<void> => {
    this.#stale = true;
    return (this.#loading ??= this.#load().finally(() => (this.#loading = undefined)));
  };

  async #load(): Promise<void> {
    while (this.#stale) {
      this.#stale = false;
      const view = await host("current");
      if (view?.id !== this.head?.id) this.head = view ? new Question(view, this.reload) : undefined;
      if (view && this.head) this.head.waiting = view.waiting;
    }
  }
}
