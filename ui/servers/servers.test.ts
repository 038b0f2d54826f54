import { server } from "../shell/test/data";
import { empty } from "../shell/test/profiles";
import { DECLINED, expect, failed, test } from "../shell/test/window";

test("a command line becomes a server, with its leading variables as environment", async ({ main, desktop, page }) => {
  main.host({ add_server: async () => (await main.change({ servers: [server("Git")] })) ?? "git" });
  await main.open("servers", empty());
  await page.getByRole("button", { name: "Add server" }).click();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toHaveCount(2);
  await desktop.expectAccessible();
  await page.getByLabel("Name").fill(" Git ");
  await page.getByLabel("Command or address").fill("LEVEL=a=b uvx mcp-server-git");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: "Git" })).toBeVisible();
  const transport = { type: "local", command: "uvx", args: ["mcp-server-git"], cwd: null, env: { LEVEL: "a=b" } };
  expect(main.calls("add_server")).toEqual([{ draft: { name: "Git", transport, timeoutS: null, perApp: false } }]);
});

test("a draft survives a no, Esc and a visit to another screen", async ({ main, page }) => {
  main.host({ add_server: () => Promise.reject(DECLINED) });
  await main.open("servers");
  await page.getByRole("button", { name: "Add server" }).click();
  await page.getByLabel("Name").fill("Wiki");
  await page.getByLabel("Command or address").fill("https://wiki.example/mcp");
  await page.getByRole("button", { name: "Add header" }).click();
  await page.keyboard.type("X-Team");
  await page.keyboard.press("Enter");
  await expect(page.getByText("You said no, so nothing changed.")).toBeVisible();
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Home" }).click();
  await page.getByRole("link", { name: "Servers" }).click();
  await page.getByRole("button", { name: "Add server" }).click();
  await expect(page.getByLabel("Name of header 1")).toHaveValue("X-Team");
  expect(main.calls("add_server")).toMatchObject([
    { draft: { transport: { type: "remote", headers: { "X-Team": "" } } } },
  ]);
});

test("renaming leaves the command exactly as it was", async ({ main, page }) => {
  const transport = {
    type: "local",
    command: "C:\\My Tools\\run",
    args: ["it's", ""],
    cwd: null,
    env: { KEY: "••••••••" },
  };
  main.host({ edit_server: () => null });
  await main.open("servers/odd", {
    ...empty(),
    servers: [server("Odd", { transport: { ...transport, type: "local" } })],
  });
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Even");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(main.calls("edit_server")).toMatchObject([{ id: "odd", draft: { name: "Even", transport } }]);
});

test("a failure shows its reason and the offered fix, and status is live", async ({ main, page }) => {
  main.host({ set_sandbox: () => main.change({ servers: [server("Browser", { sandbox: null })] }) });
  await main.open("servers");
  await expect(page.getByRole("alert")).toContainText("cannot open the display");
  await page.getByRole("button", { name: "Run without a sandbox…" }).click();
  await expect(page.getByRole("list", { name: "Servers" })).toContainText(/Browser\s*Running\s*No sandbox/);
  expect(main.calls("set_sandbox")).toEqual([{ id: "browser", sandbox: null }]);
});

test("a level or a switch that the user declined goes back", async ({ main, page }) => {
  main.host({ set_level: () => Promise.reject(DECLINED), set_contained: () => Promise.reject(failed("No keychain.")) });
  await main.open("servers/mail/tools");
  await page.getByLabel("Level of send_message").selectOption("Read");
  await expect(page.getByText("You said no")).toBeVisible();
  await expect(page.getByLabel("Level of send_message")).toHaveValue("change");
  await page.getByRole("link", { name: "Set-up" }).click();
  await page.getByRole("switch", { name: "Contained" }).click();
  await expect(page.getByRole("alert")).toContainText("No keychain.");
  await expect(page.getByRole("switch", { name: "Contained" })).not.toBeChecked();
});

test("the sandbox takes picked folders and can lose its network", async ({ main, page }) => {
  main.shell({ pick_folder: () => "/srv/site" });
  main.host({ set_sandbox: () => null });
  await main.open("servers/mail");
  await page.getByRole("button", { name: "Change…" }).click();
  await page.getByRole("button", { name: "Add a folder…" }).click();
  await expect(page.getByLabel("Folders it may read")).toHaveValue(/site/);
  await page.getByLabel("Allow the network").uncheck();
  await page.getByRole("button", { name: "Save" }).click();
  const sandbox = { folders: ["/home/ana/Documents", "/srv/site"], files: [], network: false };
  await expect.poll(() => main.calls("set_sandbox")).toEqual([{ id: "mail", sandbox }]);
});

test("removing asks first, and leads back to the list", async ({ main, page }) => {
  main.host({ remove_server: () => main.change({ servers: [] }) });
  await main.open("servers/mail");
  await page.getByRole("button", { name: "Remove" }).click();
  expect(main.calls("remove_server")).toEqual([]);
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("No servers yet")).toBeVisible();
});

test("an import reports each server, and keeps text that was not all used", async ({ main, page }) => {
  main.host({
    import_text: () => ({ added: ["git"], known: [], declined: [], skipped: ["db: no command"], failed: [] }),
  });
  await main.open("servers");
  await page.getByRole("button", { name: "Import" }).click();
  await page.getByLabel("Server list").fill("{}");
  await page.getByRole("dialog").getByRole("button", { name: "Import" }).click();
  await expect(page.getByText("Skipped: db: no command")).toBeVisible();
  await page.getByRole("button", { name: "Import" }).click();
  await expect(page.getByLabel("Server list")).toHaveValue("{}");
});
