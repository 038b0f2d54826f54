import type { PopupCommands } from "../lib/generated/host";
import { failed } from "../lib/test/desktop";
import * as asks from "./test/asks";
import { expect, test } from "./test/popup";

const once = { type: "allow", span: "once", wider: [] } as const;

for (const [key, answer] of [
  ["Escape", { type: "deny", note: null }],
  ["Alt+o", once],
  ["Alt+a", { ...once, span: "always" }],
  ["Alt+w", { type: "without", always: false }],
] as const) {
  test(`${key} answers wherever the focus is`, async ({ popup, page }) => {
    await popup.read(asks.send);
    await page.getByRole("combobox").focus();
    await page.keyboard.press(key);
    await popup.expectAnswer(answer);
  });
}

test("Alt+A takes the longest span on offer", async ({ popup, page }) => {
  await popup.read({ ...asks.send, lifetimes: ["once"] });
  await page.keyboard.press("Alt+a");
  await popup.expectAnswer(once);
});

test("a shortcut goes by its letter, or by its place on a keyboard without Latin letters", async ({ popup, page }) => {
  await popup.read(asks.send);
  await page.dispatchEvent("h1", "keydown", { altKey: true, key: "q", code: "KeyA" });
  await page.dispatchEvent("h1", "keydown", { altKey: true, key: "щ", code: "KeyO" });
  await popup.expectAnswer(once);
});

test("Enter never allows, and Space on a chosen button does", async ({ popup, page }) => {
  await popup.read(asks.send);
  await page.keyboard.press("Enter");
  for (const name of ["Always", "For an hour", "Send without"]) await page.getByRole("button", { name }).press("Enter");
  await page.getByRole("button", { name: "Allow once" }).press("Space");
  await popup.expectAnswer(once);
});

test("a key that is held down allows nothing", async ({ popup, page }) => {
  await popup.read(asks.send);
  await page.dispatchEvent("h1", "keydown", { altKey: true, key: "a", code: "KeyA", repeat: true });
  await popup.expectUnanswered();
});

test("allowing is inert for half a second after the question changes, and denying is not", async ({ popup, page }) => {
  await popup.read(asks.confirm);
  await popup.show(asks.send);
  await page.clock.runFor(499);
  const always = page.getByRole("button", { name: "Always" });
  await expect(always).toBeDisabled();
  await always.click({ force: true });
  for (const key of ["Alt+a", "Alt+o", "Alt+w"]) await page.keyboard.press(key);
  await popup.expectUnanswered();
});

test("the click that focuses the window allows nothing", async ({ popup, page }) => {
  await popup.read(asks.send);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await page.getByRole("button", { name: "Always" }).click({ force: true });
  await popup.expectUnanswered();
});

test("a longer queue shows its count, and neither moves nor guards the question", async ({ popup, desktop, page }) => {
  await popup.read(asks.send);
  const presented = desktop.calls("present").length;
  await popup.set({ id: 1, waiting: 41, ask: asks.send });
  await expect(page.getByText("40 more waiting")).toBeVisible();
  await page.keyboard.press("Alt+o");
  await popup.expectAnswer(once);
  expect(desktop.calls("present")).toHaveLength(presented);
});

test("the page is empty when nothing waits", async ({ popup, page }) => {
  await popup.show(asks.send);
  await popup.set(null);
  await expect(page.locator("body")).toHaveText("");
});

test("an answer that fails says why and can be given again", async ({ popup, desktop, page }) => {
  desktop.handle<PopupCommands>("popup_command", { answer: () => Promise.reject(failed("The keychain is locked.")) });
  await popup.read(asks.send);
  await page.keyboard.press("Alt+a");
  await expect(page.getByRole("alert")).toHaveText("The keychain is locked.");
  await popup.settle();
  await page.keyboard.press("Alt+o");
  await expect.poll(() => popup.answers()[1]).toEqual(once);
});
