// The pop-up's page with a queue behind it. The page's clock moves only when a test moves it.
import type { Answer, Ask, AskView, PopupCommands } from "../../lib/generated/host";
import type { FrameCommands } from "../../lib/generated/shell";
import { test as base, expect, type Desktop } from "../../lib/test/desktop";

export { expect };

export class Popup {
  #view: AskView | null = null;
  #lastId = 0;

  constructor(private readonly desktop: Desktop) {
    desktop.handle<PopupCommands>("popup_command", { current: () => this.#view, answer: () => null });
    desktop.handle<FrameCommands>("frame_command", { present: () => null });
  }

  async open(): Promise<void> {
    await this.desktop.page.clock.install({ time: Date.now() - 3_600_000 });
    await this.desktop.open("popup.html");
    await this.desktop.page.clock.pauseAt(Date.now());
  }

  /** Puts a question at the head of the queue, and gives the page the size that it asks for. */
  async show(ask: Ask): Promise<void> {
    const id = ++this.#lastId;
    await this.set({ id, waiting: 1, ask });
    const asked = () => (this.desktop.calls("present") as FrameCommands["present"]["args"][]).at(-1);
    await expect.poll(() => asked()?.id).toBe(id);
    const { width = 0, height = 0 } = asked() ?? {};
    await this.desktop.page.setViewportSize({ width, height });
  }

  /** Shows a question and lets the guard run out. */
  async read(ask: Ask): Promise<void> {
    await this.show(ask);
    await this.settle();
  }

  async settle(): Promise<void> {
    const { page } = this.desktop;
    await expect(async () => {
      const presented = this.desktop.calls("present").length;
      await page.clock.runFor(500);
      // A screenshot waits for a frame, and so for any change of size that is still to come.
      await page.screenshot({ clip: { x: 0, y: 0, width: 1, height: 1 } });
      expect(await page.locator(".guard").count()).toBe(0);
      expect(this.desktop.calls("present").length).toBe(presented);
    }).toPass();
  }

  async set(view: AskView | null): Promise<void> {
    this.#view = view;
    await this.desktop.emit("changed", "asks");
  }

  answers(): Answer[] {
    return this.desktop.calls("answer").map((args) => (args as { answer: Answer }).answer);
  }

  /** Expects the next answer, and that there was none before it. */
  async expectAnswer(answer: Answer): Promise<void> {
    await expect.poll(() => this.answers()).toEqual([answer]);
  }

  /** Shows that nothing was answered so far: a denial now is the first answer. */
  async expectUnanswered(): Promise<void> {
    await this.desktop.page.keyboard.press("Escape");
    await this.expectAnswer({ type: "deny", note: null });
  }
}

export const test = base.extend<{ popup: Popup }>({
  popup: async ({ desktop }, use) => {
    const popup = new Popup(desktop);
    await popup.open();
    await use(popup);
  },
});
