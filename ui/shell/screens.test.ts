import type { Page } from "@playwright/test";
import { empty, hostile, huge, ordinary, type Profile } from "./test/profiles";
import { expect, test } from "./test/window";

function routes({ servers, apps }: Profile): string[] {
  const tabs = ["setup", "tools", "received", "grants", "log"];
  return [
    ...["home", "activity", "grants", "servers", "apps", "runner", "settings"],
    ...servers.slice(0, 1).flatMap(({ id }) => tabs.map((tab) => `servers/${encodeURIComponent(id)}/${tab}`)),
    ...apps.slice(0, 1).map(({ id }) => `apps/${encodeURIComponent(id)}`),
  ];
}

async function loaded(page: Page): Promise<void> {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  await expect(page.getByText("Loading…")).toHaveCount(0);
}

for (const profile of [empty, ordinary]) {
  test(`axe finds nothing on any screen of an ${profile.name} profile`, async ({ main, desktop, page }) => {
    test.slow();
    for (const route of routes(profile())) {
      await main.open(route, profile());
      await loaded(page);
      await desktop.expectAccessible();
    }
  });
}

test("hostile names stay text, and fit a small window at 200% zoom", async ({ main, page }) => {
  await page.setViewportSize({ width: 360, height: 260 });
  for (const route of routes(hostile())) {
    await main.open(route, hostile());
    await loaded(page);
    await expect(page.locator("img"), route).toHaveCount(0);
    expect(await page.locator("main").textContent(), route).not.toContain("\u202E");
    expect(await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth), route).toBe(0);
  }
});

test("no screen draws more than a page of a huge profile", async ({ main, page }) => {
  const profile = huge();
  for (const route of routes(profile)) {
    await main.open(route, profile);
    await loaded(page);
    expect(await page.locator("main *").count(), route).toBeLessThan(2000);
  }
});

test("the keyboard and the native menu both change screens, and focus follows", async ({ main, desktop, page }) => {
  await main.open("home");
  await page.getByRole("link", { name: "Grants" }).press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Grants");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await desktop.emit("navigate", "settings");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Settings");
});

test("one click pauses everything, and a banner says so", async ({ main, page }) => {
  await main.open("home");
  await page.getByRole("button", { name: "Pause everything" }).click();
  await expect(page.getByText("Everything is paused.")).toBeVisible();
  await page.getByRole("button", { name: "Resume", exact: true }).click();
  await expect(page.getByText("Everything is paused.")).toBeHidden();
  expect(main.calls("set_paused")).toEqual([{ paused: true }, { paused: false }]);
});

test("each state of the keychain is explained", async ({ main, desktop, page }) => {
  const { overview } = main.profile;
  main.host({ retry_keychain: () => main.change({ overview: { ...overview, keychain: { type: "absent" } } }) });
  await main.open("settings", { ...empty(), overview: { ...overview, keychain: { type: "locked" } } });
  await page.getByRole("button", { name: "Unlock" }).click();
  await expect(page.getByText("last only until you quit")).toBeVisible();
  await main.change({ overview: { ...overview, keychain: { type: "unreadable", reason: "Record 3 is damaged." } } });
  await expect(page.getByRole("alert")).toContainText("Record 3 is damaged.");
  await desktop.expectAccessible();
});
