import type { Topic } from "./generated/host";
import { events, Failure } from "./ipc";

const changed = events<Topic>("changed");
let listening = false;
const ready = changed.ready.then(() => (listening = true));

/**
 * A value from the host that stays current. Make it while a component starts.
 *
 * It loads again when state that `load` reads changes, or when the host reports one of `topics`.
 * The old value stays until the new one is there, and a slow answer never replaces a newer one.
 */
export class Live<T> {
  value: T | undefined = $state.raw();
  failure: Failure | undefined = $state.raw();
  loading: boolean = $state(true);
  #round: number = $state(0);

  constructor(load: () => Promise<T>, topics: Topic[] = []) {
    // A change that is reported during a load waits for it, so that a busy host cannot starve the screen.
    let again = !listening;
    $effect(() => {
      void this.#round;
      let current = true;
      const settle = async (value: T | undefined, failure?: Failure): Promise<void> => {
        if (!current) return;
        if (!failure) this.value = value;
        this.failure = failure;
        this.loading = false;
        await ready;
        if (again) this.reload();
        again = false;
      };
      this.loading = true;
      load().then(settle, (thrown: unknown) => settle(undefined, Failure.from(thrown)));
      return () => (current = false);
    });
    $effect(() =>
      changed.on((topic) => {
        if (!topics.includes(topic)) return;
        if (this.loading) again = true;
        else this.reload();
      }),
    );
  }

  reload(): void {
    this.#round += 1;
  }
}
