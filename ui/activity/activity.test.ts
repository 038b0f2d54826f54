import { row } from "../shell/test/data";
import { expect, failed, test } from "../shell/test/window";

test("a new request appears by itself", async ({ main, page }) => {
  await main.open("activity");
  await expect(page.getByRole("row").nth(1)).toContainText("send_message");
  await main.change({ rows: [row(0, { tool: "just_now" }), ...main.profile.rows] });
  await expect(page.getByRole("row").nth(1)).toContainText("just_now");
});

test("a filter chosen on an older page starts again from the newest", async ({ main, page }) => {
  await main.open("activity");
  await page.getByRole("button", { name: "Older" }).click();
  await expect(page.getByRole("row")).toHaveCount(1 + 18);
  await page.getByLabel("Decision").selectOption("You denied");
  await expect(page.getByRole("row").nth(1)).toContainText("create_issue");
  await page.getByRole("searchbox").fill("nothing like it");
  await expect(page.getByText("No request matches")).toBeVisible();
});

test("a slow answer to an old search does not replace a newer one", async ({ main, page }) => {
  let release = (): void => undefined;
  const held = new Promise<void>((resolve) => (release = resolve));
  main.host({
    activity: async ({ filter }) => {
      if (filter.text === "old") await held;
      return { rows: [row(1, { tool: `found ${filter.text}` })], next: null };
    },
  });
  await main.open("activity");
  await page.getByRole("searchbox").fill("old");
  await page.getByRole("searchbox").fill("new");
  await expect(page.getByText("found new")).toBeVisible();
  release();
  await page.getByRole("button", { name: "Export" }).click();
  await expect(page.getByText("found new")).toBeVisible();
});

test("a row shows the grants that allowed it, to revoke one by one", async ({ main, page }) => {
  await main.open("activity");
  await page.getByRole("button", { name: "Revoke the grants behind send_message" }).click();
  await page.getByRole("button", { name: "Revoke: Use send_message" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(1);
  expect(main.profile.grants.map(({ id }) => id)).toEqual(["g2", "g3", "g4"]);
});

test("a failure inside a sheet shows in that sheet", async ({ main, page }) => {
  main.host({ revoke: () => Promise.reject(failed("The keychain is locked.")) });
  await main.open("activity");
  await page.getByRole("button", { name: "Revoke the grants behind send_message" }).click();
  await page.getByRole("button", { name: "Revoke: Use send_message" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveText("The keychain is locked.");
});

test("an export takes the filter and the chosen format", async ({ main, page }) => {
  main.shell({ save_path: ({ name }) => `/home/ana/${name}` });
  main.host({ export_activity: () => 1200 });
  await main.open("activity");
  await page.getByRole("searchbox").fill("send");
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("radio", { name: "JSON Lines" }).check();
  await page.getByRole("button", { name: "Save as…" }).click();
  await expect(page.getByText("Exported 1,200 rows to /home/ana/assent-activity.jsonl.")).toBeVisible();
  expect(main.calls("export_activity")).toMatchObject([{ filter: { text: "send" }, format: "jsonl" }]);
});

test("verifying names what was changed", async ({ main, page }) => {
  main.host({
    verify_activity: () => ({ intact: 9, unchained: 0, faultCount: 1, faults: [{ type: "edited", row: 4 }] }),
  });
  await main.open("activity");
  await page.getByRole("button", { name: "Verify" }).click();
  await expect(page.getByRole("alert")).toContainText("row 4 was edited");
});
