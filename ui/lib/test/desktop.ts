// Stands in for the desktop process. It runs in the test, so none of it reaches the bundle.
import { readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";
import type axe from "axe-core";
import type { Channel, CommandSet } from "../ipc";
import { BUNDLE } from "./build";

export { expect };

const ORIGIN = "http://assent.localhost";
const POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:";

/** Answers to some commands of a set. A handler fails by throwing `failed(..)` or `DECLINED`. */
export type Handlers<Set extends CommandSet<Set>> = {
  [Name in keyof Set]?: (args: Set[Name]["args"]) => Set[Name]["result"] | Promise<Set[Name]["result"]>;
};

export const DECLINED = { type: "declined" };
export const failed = (message: string): object => ({ type: "failed", message });

export class Desktop {
  #handlers = new Map<string, (args: unknown) => unknown>();
  #calls: { name: string; args: unknown }[] = [];
  /** Script errors, breaches of the content security policy, and commands that nothing handles. */
  readonly faults: string[] = [];

  constructor(readonly page: Page) {}

  /** Adds or replaces handlers. */
  handle<Set extends CommandSet<Set>>(channel: Channel, handlers: Handlers<Set>): void {
    for (const [name, handler] of Object.entries(handlers)) {
      this.#handlers.set(`${channel} ${name}`, handler as (args: unknown) => unknown);
    }
  }

  /** The arguments of each call of a command so far. */
  calls(name: string): unknown[] {
    return this.#calls.filter((call) => call.name === name).map((call) => call.args);
  }

  /** Opens a page of the bundle, such as `popup.html` or `index.html#/servers`. */
  async open(path: string): Promise<void> {
    await this.page.goto(`${ORIGIN}/${path}`);
  }

  async emit(event: string, payload: unknown): Promise<void> {
    await this.page.evaluate((detail) => dispatchEvent(new CustomEvent("desktop", { detail })), { event, payload });
  }

  /** Expects axe to find no violation on what is shown, in light and in dark. */
  async expectAccessible(): Promise<void> {
    if (!(await this.page.evaluate("'axe' in window"))) {
      await this.page.evaluate(readFileSync("node_modules/axe-core/axe.min.js", "utf8"));
    }
    for (const colorScheme of ["dark", "light"] as const) {
      await this.page.emulateMedia({ colorScheme });
      const options = colorScheme === "dark" ? { runOnly: ["color-contrast", "link-in-text-block"] } : {};
      const run = `axe.run(${JSON.stringify({ ...options, resultTypes: ["violations"] })}).then((r) => r.violations)`;
      const violations = await this.page.evaluate<axe.Result[]>(run);
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      expect(found, `violations in ${colorScheme}`).toEqual([]);
    }
  }

  async install(): Promise<void> {
    const { page } = this;
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    await page.route("**/*", (route) => {
      const { origin, pathname } = new URL(route.request().url());
      if (origin === ORIGIN)
        return route.fulfill({ path: BUNDLE + pathname, headers: { "content-security-policy": POLICY } });
      this.faults.push(`the page asked for ${origin}`);
      return route.abort();
    });
    await page.exposeFunction("answer", (channel: string, text: string) => this.#answer(channel, text));
    await page.addInitScript(tauriInternals);
  }

  async #answer(channel: string, text: string): Promise<string> {
    const { name, args } = JSON.parse(text);
    this.#calls.push({ name, args });
    const handler = this.#handlers.get(`${channel} ${name}`);
    if (!handler) this.faults.push(`nothing handles ${channel} ${name}`);
    try {
      return JSON.stringify({ result: (await handler?.(args)) ?? null });
    } catch (failure) {
      if (failure instanceof Error) this.faults.push(String(failure));
      return JSON.stringify({ failure });
    }
  }
}

/** Runs in the page: the part of Tauri that its JavaScript API calls. */
function tauriInternals(): void {
  type Args = { event: string; handler: (event: unknown) => void; command: unknown };
  const { answer } = window as unknown as { answer: (channel: string, text: string) => Promise<string> };
  const internals = {
    transformCallback: (callback: unknown) => callback,
    async invoke(channel: string, { event, handler, command }: Args) {
      if (channel === "plugin:event|listen") {
        return addEventListener("desktop", (sent) => {
          const { detail } = sent as CustomEvent;
          if (detail.event === event) handler(detail);
        });
      }
      const { result, failure } = JSON.parse(await answer(channel, JSON.stringify(command)));
      if (failure) throw failure;
      return result;
    },
  };
  Object.assign(window, { __TAURI_INTERNALS__: internals });
}

/** Playwright's `test` with a `desktop`. A test fails if the page had a fault. */
export const test = base.extend<{ desktop: Desktop }>({
  desktop: async ({ page }, use) => {
    const desktop = new Desktop(page);
    await desktop.install();
    await use(desktop);
    expect(desktop.faults).toEqual([]);
  },
});
