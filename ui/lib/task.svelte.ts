import { Failure } from "./ipc";

/** Something that the user set off, with its progress and its failure. */
export class Task {
  busy: boolean = $state(false);
  failure: Failure | undefined = $state.raw();

  /** Does the work unless some is under way, and says whether it succeeded. */
  async run(work: () => Promise<unknown>): Promise<boolean> {
    if (this.busy) return false;
    this.busy = true;
    this.failure = undefined;
    try {
      await work();
      return true;
    } catch (thrown) {
      this.failure = Failure.from(thrown);
      return false;
    } finally {
      this.busy = false;
    }
  }
}
