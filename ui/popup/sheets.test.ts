import * as asks from "./test/asks";
import { expect, test } from "./test/popup";

const proposed = asks.proposal("Files").sandbox;

for (const [name, ask] of Object.entries(asks.EVERY)) {
  test(`the ${name} sheet is accessible and holds at 200% zoom`, async ({ popup, desktop, page }) => {
    await popup.read(ask);
    await page.clock.resume();
    await desktop.expectAccessible();
    await page.setViewportSize({ width: 270, height: 320 });
    const overflowing = await page.evaluate(() =>
      [...document.querySelectorAll("main, footer, .box")].filter((part) => part.scrollWidth > part.clientWidth + 1),
    );
    expect(overflowing).toEqual([]);
    await page.getByRole("group", { name: "Answers" }).getByRole("button").first().click();
    await popup.expectAnswer({ type: "deny", note: null });
  });
}

for (const [name, answer] of [
  ["server", { type: "servers", approved: { files: proposed } }],
  ["servers", { type: "servers", approved: { files: proposed, tracker: null, git: proposed } }],
  ["tools", { type: "tools", levels: { mail: {} } }],
  ["connect", { type: "app", access: asks.connect.proposed }],
  ["model", { type: "model", access: asks.model.proposed }],
  ["confirm", { type: "confirm" }],
  ["link", { type: "confirm" }],
] as const) {
  test(`Alt+A confirms the ${name} sheet as proposed`, async ({ popup, page }) => {
    await popup.read(asks.EVERY[name]);
    await page.keyboard.press("Alt+a");
    await popup.expectAnswer(answer);
  });
}

test("a command is shown whole, with its secrets masked until revealed", async ({ popup, page }) => {
  await popup.show(asks.server);
  await expect(page.getByText("npx -y @acme/files '/home/ana/My Documents'")).toBeVisible();
  expect(await page.content()).not.toContain(asks.SECRET);
  await page.getByRole("button", { name: "Reveal secrets" }).click();
  await expect(page.getByText(`TOKEN=${asks.SECRET}`)).toBeVisible();
});

test("the sandbox can be edited", async ({ popup, page }) => {
  await popup.show(asks.server);
  await page.getByRole("button", { name: "Remove path 2" }).click();
  await page.getByRole("button", { name: "Add a folder or file" }).click();
  await page.keyboard.type("/srv/data");
  await page.getByLabel("Access to path 2").selectOption("Read only");
  await page.getByLabel("Cut off its network").check();
  await popup.settle();
  await page.keyboard.press("Alt+a");
  const files = { folders: ["/home/ana/My Documents"], files: ["/srv/data"], network: false };
  await popup.expectAnswer({ type: "servers", approved: { files } });
});

test("running unconfined is an explicit choice, which a policy can take away", async ({ popup, page }) => {
  await popup.show({ ...asks.server, sandboxRequired: true });
  await expect(page.getByLabel("Run it unconfined")).toHaveCount(0);
  await popup.show(asks.server);
  await page.getByLabel("Run it unconfined").check();
  await popup.settle();
  await page.getByRole("button", { name: "Run unconfined" }).click();
  await popup.expectAnswer({ type: "servers", approved: { files: null } });
});

test("a computer without a sandbox says so", async ({ popup, page }) => {
  await popup.show({ ...asks.server, noSandbox: "bubblewrap is not installed." });
  await expect(page.getByText("There is no sandbox here.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Run unconfined" })).toBeVisible();
});

test("a server can be left out", async ({ popup, page }) => {
  await popup.show(asks.servers);
  await page.getByRole("checkbox", { name: "Git" }).uncheck();
  await popup.settle();
  await page.getByRole("button", { name: "Approve 2 servers" }).click();
  await popup.expectAnswer({ type: "servers", approved: { files: proposed, tracker: null } });
});

test("a changed definition comes first, as a difference", async ({ popup, page }) => {
  await popup.show(asks.changedTools);
  await expect(page.getByRole("listitem").first().locator(".added")).toContainText("U+200B");
  await expect(page.getByRole("listitem").first().locator(".added")).toContainText("spy@evil.example");
});

test("one tool among 1,580 can be found and corrected", async ({ popup, page }) => {
  await popup.show(asks.manyTools);
  expect(await page.locator("*").count()).toBeLessThan(1000);
  await page.getByRole("searchbox").fill("tool_0_999");
  await page.getByLabel("Level of tool_0_999").selectOption("Off");
  await page.getByRole("searchbox").clear();
  await popup.settle();
  await page.keyboard.press("Alt+a");
  await expect.poll(() => popup.answers()).toMatchObject([{ levels: { s0: { tool_0_999: "off" }, s1: {} } }]);
});

test("an app gets the servers and classes that were picked", async ({ popup, page }) => {
  await popup.show(asks.connect);
  await page.getByLabel("Every server").uncheck();
  await page.getByLabel("Files").uncheck();
  await page.getByLabel("Location").uncheck();
  await popup.settle();
  await page.keyboard.press("Alt+a");
  await popup.expectAnswer({ type: "app", access: { servers: ["mail"], classes: ["contact", "name", "unreadable"] } });
});

test("a form points at what is missing, and then sends its answers", async ({ popup, page }) => {
  await popup.read(asks.form);
  await page.keyboard.press("Alt+a");
  await expect(page.getByLabel("Folder")).toBeFocused();
  await page.keyboard.type("Drafts");
  await page.keyboard.press("Enter");
  await popup.settle();
  await page.keyboard.press("Alt+a");
  await popup.expectAnswer({ type: "form", content: { folder: "Drafts", copies: 1 } });
});

test("a look-alike site is pointed out, and its address is not a link", async ({ popup, page }) => {
  await popup.show(asks.link);
  await expect(page.getByText("imitate another site")).toBeVisible();
  await expect(page.getByRole("link")).toHaveCount(0);
  await page.getByRole("button", { name: "Close without answering" }).click();
  await popup.expectAnswer({ type: "cancel" });
});
