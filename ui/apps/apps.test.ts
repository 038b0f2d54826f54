import { expect, test } from "../shell/test/window";

test("connecting shows what the app launches, in the form of its settings", async ({ main, desktop, page }) => {
  const launcher = { command: "/usr/bin/assent", args: ["mcp"], env: { ASSENT_TOKEN: "made-up" } };
  main.host({ connect_app: () => launcher });
  await main.open("apps");
  await page.getByRole("button", { name: "Connect an app" }).click();
  await page.keyboard.type("Notebook");
  await page.keyboard.press("Enter");
  const snippet = page.getByRole("dialog", { name: "Give this to Notebook" }).locator("pre");
  expect(JSON.parse(await snippet.innerText())).toEqual({ mcpServers: { assent: launcher } });
  await desktop.expectAccessible();
  await page.getByRole("radio", { name: "Codex" }).check();
  await expect(snippet).toContainText('[mcp_servers.assent.env] ASSENT_TOKEN = "made-up"');
});

test("a switch-over is previewed first, and can be undone", async ({ main, desktop, page }) => {
  main.host({
    preview_switch: () => ({ before: '{\n  "git": {}\n}', after: '{\n  "assent": {}\n}' }),
    switch_over: () => ({ added: ["git", "fetch"], known: [], declined: [], skipped: [], failed: [] }),
    undo_switch: () => null,
  });
  await main.open("apps");
  await page.getByRole("button", { name: "Switch over Cursor" }).click();
  await expect(page.getByRole("dialog")).toContainText(/Removed:\s+"git".*Added:\s+"assent"/s);
  await desktop.expectAccessible();
  expect(main.calls("switch_over")).toEqual([]);
  await page.getByRole("button", { name: "Switch over", exact: true }).click();
  await expect(page.getByText("Added: git, fetch")).toBeVisible();
  await page.getByRole("button", { name: "Undo the switch of Zed" }).click();
  await expect(page.getByText("Zed has its own servers back.")).toBeVisible();
});

test("an app with too many tools is told, and its choice is kept until saved", async ({ main, page }) => {
  main.host({ edit_app: () => null });
  await main.open("apps");
  await page.getByRole("button", { name: "Manage Coding agent" }).click();
  await expect(page.getByText("many apps fail past 128")).toBeVisible();
  await page.getByRole("checkbox", { name: "Browser" }).uncheck();
  await page.getByRole("button", { name: "Choose among 3 tools of Mail" }).click();
  await page.getByRole("checkbox", { name: "delete_message" }).uncheck();
  await page.getByLabel("Hold a call for").selectOption("25 seconds");
  await page.goBack();
  await page.getByRole("button", { name: "Manage Coding agent" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  const settings = {
    access: { servers: ["mail", "files", "tracker"] },
    hiddenTools: ["mail_delete_message"],
    holdS: 25,
  };
  await expect.poll(() => main.calls("edit_app")).toMatchObject([{ id: "coding agent", settings }]);
});

test("disconnecting leads back to the list", async ({ main, page }) => {
  main.host({ disconnect_app: () => main.change({ apps: [] }) });
  await main.open("apps/editor");
  await page.getByRole("button", { name: "Disconnect" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Disconnect" }).click();
  await expect(page.getByText("No app is connected")).toBeVisible();
});
