import type { PopupCommands, RequestPage } from "../lib/generated/host";
import * as asks from "./test/asks";
import { expect, test } from "./test/popup";

const pageOf = (text: string, next: number | null): RequestPage => ({
  fields: [{ label: [], value: [{ type: "text", text }] }],
  abridged: false,
  next,
});

test("it leads with the sentence, and shows who asks and what really runs", async ({ popup, page }) => {
  await popup.show(asks.send);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(asks.send.sentence);
  await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
  await expect(page.getByText("npx -y @acme/mail-server@2.1.0 --account work")).toBeVisible();
  await expect(page.locator("mark").last()).toHaveText("4111 1111 1111 1111card number");
});

test("a secret is not in the page until it is revealed, and is masked again for the next question", async ({
  popup,
  page,
}) => {
  await popup.show(asks.result);
  await page.getByRole("button", { name: "Not sensitive?" }).click();
  expect(await page.content()).not.toContain(asks.SECRET);
  await page.getByRole("button", { name: "Reveal secrets" }).click();
  await expect(page.getByRole("group", { name: "Contents" })).toContainText(asks.SECRET);
  await popup.show(asks.result);
  expect(await page.content()).not.toContain(asks.SECRET);
});

test("markup stays text and hidden characters show", async ({ popup, page }) => {
  await popup.show(asks.hostile);
  await expect(page.getByRole("group", { name: "Contents" })).toContainText("<b>bold</b>");
  await expect(page.getByRole("group", { name: "Contents" })).toContainText("U+202E");
  await expect(page.locator("img, b")).toHaveCount(0);
  expect(await page.locator("body").textContent()).not.toMatch(/[\u202E\u200B]/);
});

test("the whole request and the preview of sending without come page by page", async ({ popup, desktop, page }) => {
  desktop.handle<PopupCommands>("popup_command", {
    request_page: ({ without, page }) => pageOf(`${without ? "without" : "whole"} ${page}`, page === 0 ? 1 : null),
  });
  await popup.show(asks.result);
  const contents = page.getByRole("group", { name: "Contents" });
  await page.getByRole("button", { name: "Show the whole result" }).click();
  await expect(contents).toContainText("whole 0");
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(contents).toContainText("whole 1");
  await page.getByRole("button", { name: "Preview without" }).click();
  await expect(contents).toContainText("without 0");
  await page.getByRole("button", { name: "Back to the result" }).click();
  await expect(contents).toContainText("# Deployment");
});

test("a result can be hidden for good, with a word about the app's own tools", async ({ popup, page }) => {
  await popup.read(asks.result);
  await expect(page.getByText("own tools")).toBeVisible();
  await page.getByRole("checkbox").check();
  await page.keyboard.press("Alt+w");
  await popup.expectAnswer({ type: "without", always: true });
});

test("a wider grant goes with a lasting answer", async ({ popup, page }) => {
  await popup.show(asks.send);
  await page.getByRole("combobox").selectOption("Anyone at partner.example");
  await popup.settle();
  await page.getByRole("button", { name: "For an hour" }).click();
  await popup.expectAnswer({ type: "allow", span: "hour", wider: ["domain"] });
});

test("a denial carries the note", async ({ popup, page }) => {
  await popup.show(asks.send);
  await page.getByRole("button", { name: "Deny with a note" }).click();
  await page.keyboard.type("Use the company card.");
  await page.keyboard.press("Enter");
  await popup.expectAnswer({ type: "deny", note: "Use the company card." });
});

test("never says what it would forbid first", async ({ popup, page }) => {
  await popup.read(asks.send);
  await page.getByRole("button", { name: "Never allow" }).click();
  await expect(page.getByText("Never send financial data to Mail.")).toBeVisible();
  await page.getByRole("button", { name: "Deny for good" }).click();
  await popup.expectAnswer({ type: "never" });
});

test("marking a value harmless is guarded like allowing", async ({ popup, desktop, page }) => {
  desktop.handle<PopupCommands>("popup_command", { mark_harmless: () => null });
  await popup.show(asks.send);
  await page.getByRole("button", { name: "Not sensitive?" }).click();
  const mark = page.getByRole("button", { name: "Mark harmless" });
  await expect(mark).toBeDisabled();
  await popup.settle();
  await mark.click();
  await expect.poll(() => desktop.calls("mark_harmless")).toEqual([{ id: 1, key: "card" }]);
});

test("the hold counts down, and the question outlasts it", async ({ popup, page }) => {
  await popup.show({ ...asks.send, heldUntil: (await page.evaluate(() => Date.now())) + 45_000 });
  await expect(page.getByText("waits 45 s")).toBeVisible();
  await page.clock.runFor(46_000);
  await expect(page.getByText("serves the app’s retry")).toBeVisible();
  await popup.expectUnanswered();
});

test("blank lines cannot push the first mark out of sight", async ({ popup, page }) => {
  const fields = [...pageOf("\n".repeat(300), null).fields, ...asks.send.request.fields];
  await popup.show({ ...asks.send, request: { fields, abridged: false, next: null } });
  await expect(page.locator("mark").first()).toBeInViewport();
});

test("a result shows its text, and all but the protocol's constant fields", async ({ popup, page }) => {
  const fields = [
    ["content › 1 › type", "text"],
    ["content › 1 › text", "Flights are booked."],
    ["isError", "false"],
    ["resultType", "smuggled"],
  ].map(([label = "", value = ""]) => ({
    label: [{ type: "text" as const, text: label }],
    value: [{ type: "text" as const, text: value }],
  }));
  await popup.show({ ...asks.result, request: { fields, abridged: false, next: null } });
  await expect(page.getByRole("group", { name: "Contents" }).getByRole("definition")).toHaveText([
    "Flights are booked.",
    "smuggled",
  ]);
});

test("many needs start folded, with their count", async ({ popup, page }) => {
  await popup.show(asks.hostile);
  await expect(page.getByText("person0@")).toHaveCount(0);
  await page.getByText("40 things").click();
  await expect(page.getByText("person0@")).toBeVisible();
});
