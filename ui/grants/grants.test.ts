import { huge } from "../shell/test/profiles";
import { expect, test } from "../shell/test/window";

test("grants are grouped, with their age, last use and expiry", async ({ main, page }) => {
  await main.open("grants");
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Mail", "Tracker"]);
  await expect(page.getByText(/Added 3 days ago · last used 1\d minutes ago · expires in \d+ minutes/)).toBeVisible();
});

test("the selected grants are revoked together", async ({ main, page }) => {
  await main.open("grants");
  await page.getByRole("checkbox").nth(0).check();
  await page.getByRole("checkbox").nth(2).check();
  await page.getByRole("button", { name: "Revoke 2 selected" }).click();
  await expect(page.getByText("Revoked 2 grants.")).toBeVisible();
  expect(main.profile.grants.map(({ id }) => id)).toEqual(["g2", "g4"]);
});

test("unused grants are counted, and can go in one step", async ({ main, page }) => {
  await main.open("grants");
  await page.getByRole("radio", { name: "Unused for 30 days (1)" }).check();
  await page.getByRole("button", { name: "Revoke these…" }).click();
  await page.getByRole("dialog", { name: "Revoke 1 grant?" }).getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("No grant matches")).toBeVisible();
  expect(main.profile.grants).toHaveLength(3);
});

test("a search from a later page covers every grant", async ({ main, page }) => {
  await main.open("grants", huge());
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(page.getByText("31–60 of 10,000")).toBeVisible();
  await page.getByRole("searchbox").fill("tool_9999");
  await expect(page.getByText("Use tool_9999.")).toBeVisible();
});
