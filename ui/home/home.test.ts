import { flow, party } from "../shell/test/data";
import { huge } from "../shell/test/profiles";
import { expect, test } from "../shell/test/window";

test("the keyboard leads from a class to a flow's calls and grants", async ({ main, desktop, page }) => {
  await main.open("home");
  await page.getByRole("button", { name: "Class: Financial" }).press("Enter");
  const flows = page.getByRole("list", { name: "Flows" }).getByRole("button");
  await expect(flows).toHaveCount(1);
  await flows.press("Enter");
  const sheet = page.getByRole("dialog");
  await expect(sheet.getByRole("button", { name: "send_message", exact: true })).toBeVisible();
  await desktop.expectAccessible();
  expect(main.calls("activity")[0]).toMatchObject({ filter: { flow: { source: "Notes", class: "financial" } } });

  await sheet.getByRole("button", { name: /^Revoke: Send financial/ }).click();
  await expect(sheet.getByText("revoked or have expired")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(flows).toBeFocused();
});

test("clicking a line of the picture opens its flow", async ({ main, page }) => {
  await main.open("home", { ...huge(), flows: [flow("Notes", "health", party("Mail"), null, 5)] });
  const line = await page.locator(".links path").first().boundingBox();
  if (line) await page.mouse.click(line.x + line.width / 2, line.y + line.height / 2);
  await expect(page.getByRole("dialog", { name: "One flow" })).toContainText("Health");
});

test("the period chooses which flows are asked for", async ({ main, page }) => {
  await main.open("home");
  await page.getByRole("radio", { name: "All time" }).check();
  await expect.poll(() => main.calls("flows").at(-1)).toEqual({ period: { from: null } });
});

test("one secret among thousands of ordinary flows is not folded away", async ({ main, page }) => {
  const flows = huge().flows.map((flow) => ({ ...flow, class: null }));
  await main.open("home", {
    ...huge(),
    flows: [...flows, flow("Vault", "secret", party("Paste"), "paste.example", 1)],
  });
  for (const name of ["Source: Vault", "Class: Secret", "Recipient: Paste", "Destination: paste.example"]) {
    await expect(page.getByRole("button", { name })).toBeVisible();
  }
});

test("a cell of the table revokes a class, and never offers to allow secrets", async ({ main, page }) => {
  main.host({ set_class_rule: () => null });
  await main.open("home");
  await page.getByRole("button", { name: "Financial to Mail: Allowed" }).click();
  await page.getByRole("radio", { name: "Asks" }).check();
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Secret to Editor: Asks" }).click();
  await expect(page.getByRole("dialog").locator("strong")).toHaveText(["Asks", "Hidden", "Never"]);
  expect(main.calls("set_class_rule")).toEqual([
    { recipient: { type: "server", id: "mail" }, class: "financial", rule: "asks" },
  ]);
});
