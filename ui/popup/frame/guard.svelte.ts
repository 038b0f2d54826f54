/** How long allowing does nothing after the content or the window's focus has changed. */
const INERT_MS = 500;

/** Keeps a click or a key that was meant for something else from allowing a request. */
export class Guard {
  inert: boolean = $state(true);
  /** How often it has been armed, so that its animation can start over. */
  round: number = $state(0);
  #rounds: number = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  arm(): void {
    this.inert = true;
    this.round = ++this.#rounds;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.inert = false), INERT_MS);
  }
}
