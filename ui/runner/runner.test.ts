import { tool } from "../shell/test/data";
import { ordinary } from "../shell/test/profiles";
import { expect, failed, test, type MainWindow } from "../shell/test/window";

const PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
const ORDER = {
  type: "object",
  required: ["id", "lines"],
  properties: {
    id: { type: "integer" },
    speed: { enum: ["slow", "fast"], default: "slow" },
    gift: { anyOf: [{ type: "boolean" }, { type: "null" }] },
    lines: { type: "array", items: { $ref: "#/$defs/line" } },
    extra: { type: "object" },
  },
  $defs: { line: { type: "object", properties: { sku: { type: "string" }, part: { $ref: "#/$defs/line" } } } },
};

async function open(main: MainWindow, inputSchema: object, content: object[] = []): Promise<void> {
  main.host({ run_as_text: () => JSON.stringify({ content }) });
  await main.open("runner", { ...ordinary(), tools: [tool("order", { inputSchema: inputSchema as never })] });
}

test("a form sends exact numbers, defaults and nested values, and leaves out what is empty", async ({
  main,
  desktop,
  page,
}) => {
  await open(main, ORDER);
  await page.getByLabel("id", { exact: true }).fill("1,5");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByLabel("id", { exact: true })).toBeFocused();
  expect(main.calls("run_as_text")).toEqual([]);
  await page.getByLabel("id", { exact: true }).fill(" 12345678901234567890123 ");
  await page.getByLabel("sku").fill('a"b');
  await page.getByLabel("gift").selectOption("No");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByText("The result is empty.")).toBeVisible();
  await desktop.expectAccessible();
  const sent = '{"id":12345678901234567890123,"speed":"slow","gift":false,"lines":[{"sku":"a\\"b"}]}';
  expect(main.calls("run_as_text")).toMatchObject([
    { id: "mail", run: { type: "tool", name: "order", arguments: sent } },
  ]);
});

test("changing between fields and JSON, or between screens, loses nothing", async ({ main, page }) => {
  await open(main, ORDER);
  await page.getByRole("button", { name: "Edit as JSON" }).click();
  await page.getByLabel("JSON").fill('{"id": 9007199254740993, "unknown": 1}');
  await page.getByRole("button", { name: "Edit as fields" }).click();
  await expect(page.getByRole("alert")).toContainText("cannot hold this JSON");
  await page.getByLabel("JSON").fill('{"id": 9007199254740993}');
  await page.getByRole("button", { name: "Edit as fields" }).click();
  await page.getByRole("link", { name: "Home" }).click();
  await page.getByRole("link", { name: "Runner" }).click();
  await expect(page.getByLabel("id", { exact: true })).toHaveValue("9007199254740993");
});

test("a schema that multiplies through its references stays small", async ({ main, page }) => {
  const level = (next: number) => ({
    properties: Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`f${n}`, { $ref: `#/$defs/${next}` }])),
  });
  await open(main, { ...level(0), $defs: Object.fromEntries(Array.from({ length: 20 }, (_, n) => [n, level(n + 1)])) });
  await expect(page.getByRole("button", { name: "Run", exact: true })).toBeVisible();
  expect(await page.locator("textarea").count()).toBeLessThanOrEqual(400);
});

test("a result is inert: pictures come from data alone, and hidden text shows", async ({ main, page }) => {
  const smuggled = Array.from("obey", (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");
  await open(main, {}, [
    { type: "text", text: `<a href="https://example.com">link</a> 👩‍💻${smuggled}` },
    { type: "text", text: '{"n":12345678901234567890}' },
    { type: "image", mimeType: "image/gif", data: PIXEL },
    { type: "image", mimeType: "image/svg+xml", data: PIXEL },
    { type: "resource_link", name: "logo", uri: "https://example.com/logo.png" },
  ]);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  const result = page.getByRole("region", { name: "Result" });
  await expect(result).toContainText("link</a> 👩‍💻hidden text: obey");
  await expect(result).toContainText('"n": 12345678901234567890');
  await expect(result.locator("img")).toHaveAttribute("src", `data:image/gif;base64,${PIXEL}`);
  await expect(result.getByRole("link")).toHaveCount(0);
});

test("structured content keeps every digit", async ({ main, page }) => {
  await open(main, {});
  main.host({ run_as_text: () => '{"content":[],"structuredContent":{"id":9007199254740993}}' });
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("region", { name: "Result" })).toContainText('"id": 9007199254740993');
});

test("a huge result is laid out a part at a time", async ({ main, page }) => {
  await open(main, {}, [{ type: "text", text: "word ".repeat(1_000_000) }]);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(page.getByText("4,960,000 more characters")).toBeVisible();
});

test("a run can be cancelled", async ({ main, page }) => {
  const running = new Map<string, (failure: object) => void>();
  await open(main, {});
  main.host({
    run_as_text: ({ ticket }) => new Promise((_, reject) => running.set(ticket, reject)),
    cancel_run: ({ ticket }) => running.get(ticket)?.(failed("It was cancelled.")) ?? null,
  });
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText("It was cancelled.")).toBeVisible();
});

test("templates are expanded, and prompts take their arguments", async ({ main, page }) => {
  main.host({
    server_resources: () => ({
      resources: [],
      templates: [{ name: "Issue", uriTemplate: "issues://{project}{?state}" }],
    }),
    run_as_text: () =>
      JSON.stringify({ messages: [{ role: "user", content: { type: "text", text: "Summarise tides" } }] }),
  });
  await main.open("runner");
  await page.getByRole("radio", { name: "Resources" }).check();
  await page.getByLabel("project").fill("a b/c");
  await page.getByRole("button", { name: "Read" }).click();
  await page.getByRole("radio", { name: "Prompts" }).check();
  await page.getByLabel("topic").fill("tides");
  await page.getByRole("button", { name: "Get prompt" }).click();
  await expect(page.getByText("Summarise tides")).toBeVisible();
  expect(main.calls("run_as_text")).toMatchObject([
    { run: { type: "read", uri: "issues://a%20b%2Fc" } },
    { run: { type: "prompt", name: "summarise", arguments: '{"topic":"tides"}' } },
  ]);
});
