import { expect, failed, test } from "../shell/test/window";

test("changing one setting keeps what the pop-up changed meanwhile", async ({ main, page }) => {
  await main.open("settings");
  await expect(page.getByRole("switch", { name: "Strict mode" })).not.toBeChecked();
  const harmless = [{ key: "k", kind: "card number", marked: Date.now() }];
  main.profile.settings.harmless = harmless;
  await page.getByRole("switch", { name: "Strict mode" }).click();
  await expect(page.getByRole("switch", { name: "Strict mode" })).toBeChecked();
  expect(main.profile.settings).toMatchObject({ strict: true, harmless });
  await page.getByRole("button", { name: "Ask about this card number again" }).click();
  await expect.poll(() => main.profile.settings.harmless).toEqual([]);
});

test("a class with a bad pattern stays in its sheet with the reason", async ({ main, page }) => {
  main.host({
    set_settings: ({ settings }) =>
      settings.classes[0]?.patterns[0] === "(" ? Promise.reject(failed("Unclosed group.")) : main.change({ settings }),
  });
  await main.open("settings");
  await page.getByRole("button", { name: "Add class" }).click();
  await page.getByLabel("Name").fill("project");
  await page.getByLabel("Terms").fill(" Heron \n\nEgret\n");
  await page.getByLabel("Patterns").fill("(");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("alert")).toHaveText("Unclosed group.");
  await page.getByLabel("Patterns").fill("P-\\d+");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("2 terms, 1 pattern")).toBeVisible();
  expect(main.profile.settings.classes).toEqual([{ name: "project", terms: ["Heron", "Egret"], patterns: ["P-\\d+"] }]);
});

test("a shorter retention deletes nothing until it is saved", async ({ main, page }) => {
  await main.open("settings");
  await page.getByLabel("Keep activity").selectOption("For 7 days");
  expect(main.calls("set_settings")).toEqual([]);
  await page.getByRole("button", { name: "Save and delete older activity" }).click();
  await expect.poll(() => main.profile.settings.retentionDays).toBe(7);
});

test("the HTTP endpoint takes a valid port and shows its address", async ({ main, page }) => {
  await main.open("settings");
  await page.getByRole("switch", { name: "HTTP endpoint" }).click();
  await page.getByLabel("Port").fill("80");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("1024 to 65535");
  await page.getByLabel("Port").fill("8123");
  await page.keyboard.press("Enter");
  await expect(page.getByText("http://127.0.0.1:8123/mcp")).toBeVisible();
});

test("a folder of one server can be made public", async ({ main, page }) => {
  await main.open("settings");
  await page.getByRole("button", { name: "Add source" }).click();
  await page.getByLabel("Server", { exact: true }).selectOption("Files");
  await page.getByLabel("Folder, repository or channel").fill("/srv/docs");
  await page.keyboard.press("Enter");
  await expect.poll(() => main.profile.settings.publicSources).toEqual([{ server: "files", place: "/srv/docs" }]);
});
