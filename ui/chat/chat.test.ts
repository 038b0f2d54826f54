import { card, expect, failed, LOCAL, reply, RICH, test, typed } from "./test/screen";

test("a message is sent with Enter, its reply streams in, and Escape stops it", async ({ chat, page }) => {
  await chat.open();
  const box = page.getByRole("textbox", { name: "Message" });
  await expect(box).toBeFocused();
  await box.fill("One");
  await box.press("Shift+Enter");
  await box.pressSequentially("two");
  await box.press("Enter");
  await expect(page).toHaveURL(/chat\/c1$/);
  await expect(box).toHaveValue("");
  expect(chat.calls("send")).toEqual([{ id: "c1", draft: { text: "One\ntwo", attachments: [], prompt: null } }]);

  await chat.add(reply(1, ""));
  for (const text of ["Hello **wo", "rld**"]) await chat.emit({ type: "text", text });
  await expect(page.getByRole("region", { name: "Conversation" }).locator("strong")).toHaveText("world");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("status").filter({ hasText: "The model replied: Hello" })).toHaveCount(1);
  await expect(page.getByRole("navigation", { name: "Chats" }).getByRole("link", { name: "One two" })).toBeVisible();
});

test("a draft outlasts a refusal and a visit to another screen", async ({ chat, main, page }) => {
  chat.handle({ send: () => Promise.reject(failed("Your message was not sent.")) });
  await chat.open();
  const box = page.getByRole("textbox", { name: "Message" });
  await box.fill("Keep me");
  await box.press("Enter");
  await expect(page.getByRole("alert")).toContainText("not sent");
  await main.open("settings");
  await expect(box).toHaveCount(0);
  await main.open("chat");
  await expect(box).toHaveValue("Keep me");
});

test("Markdown, code and an open card are readable and pass axe", async ({ chat, desktop, page }) => {
  await chat.open([typed(0, "Plan my trip"), card(1), reply(2, RICH)]);
  await expect(page.getByText("Book two nights & see the hotel, or run trip --go.", { exact: true })).toBeVisible();
  await expect(page.getByRole("cell", { name: "120" })).toBeVisible();
  await expect(page.locator(".hljs-keyword").first()).toHaveText("def");
  expect(await page.locator("pre code").textContent()).toBe(
    'def total(days):  # in euros\n    return "sum", 120 * days',
  );
  await page.getByText("send_message").click();
  await expect(page.locator("details")).toContainText(
    /Sent to Mail.*Notes.*You answered.*Use “send_message”.*Shown to Ollama/s,
  );
  await desktop.expectAccessible();
});

test("a reply loads nothing and runs nothing, and a link shows its address first", async ({ chat, main, page }) => {
  main.shell({ open_link: () => null });
  const text = [
    '![chart](https://pictures.example/a.png?secret=1) <img src="https://pictures.example/b.png"> <script>alert(1)</script>',
    "[run](javascript:alert(1)) [bank.example](https://bank.example@bаnk.example/pay) a\u202Eb",
  ].join("\n\n");
  await chat.open([reply(0, text), reply(1, `${"> ".repeat(3000)}deep`)]);
  const messages = page.getByRole("region", { name: "Conversation" });
  await expect(messages.getByRole("link")).toHaveText(["[Image not loaded: chart]", "bank.example"]);
  await expect(messages).toContainText(/<script>alert\(1\)<\/script>.*U\+202E.*deep/s);
  await expect(messages.locator("img, script, a")).toHaveCount(0);

  await messages.getByRole("link", { name: "bank.example" }).press("Enter");
  await expect(page.getByRole("dialog")).toContainText("It leads to xn--bnk-6cd.example");
  expect(main.calls("open_link")).toEqual([]);
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await expect.poll(() => main.calls("open_link")).toEqual([{ url: "https://bank.example@xn--bnk-6cd.example/pay" }]);
});

test("a long chat opens at its end, and new text does not pull a reader back there", async ({ chat, page }) => {
  await chat.open(Array.from({ length: 2000 }, (_, index) => (index % 2 ? reply : typed)(index, `Line ${index}.`)));
  await expect(page.getByText("Line 1999.")).toBeInViewport();
  await expect(page.getByText(/^Line \d+\.$/)).toHaveCount(30);
  await page.getByRole("button", { name: "Show earlier (1,970 messages)" }).click();
  await expect(page.getByText("Line 1940.")).toBeAttached();
  await chat.emit({ type: "text", text: "\n\nMore." });
  await expect(page.getByText("More.")).toBeAttached();
  await expect(page.getByText("Line 1970.")).toBeInViewport();
  await page.getByRole("button", { name: "Go to the end" }).click();
  await expect(page.getByText("More.")).toBeInViewport();
});

test("a missed event makes the chat load again", async ({ chat, page }) => {
  await chat.open([typed(0, "Hello")]);
  await expect(page.getByText("Hello")).toBeVisible();
  chat.messages = [...chat.messages, reply(1, "Unannounced")];
  chat.revision += 1;
  await chat.update({});
  await expect(page.getByText("Unannounced")).toBeVisible();
});

test("a problem is shown in plain words with its remedy", async ({ chat, desktop, page }) => {
  chat.handle({ shorten: () => chat.update({ first: 2, problem: null }) });
  const problem = {
    kind: "overflow",
    message: "This chat is longer than the model can read.",
    detail: "<b>8192",
  } as const;
  await chat.open([typed(0, "One"), reply(1, "Two"), typed(2, "Three")], { problem });
  await expect(page.getByRole("alert")).toContainText("<b>8192");
  await desktop.expectAccessible();
  await page.getByRole("button", { name: "Leave out the older half" }).click();
  await expect(page.getByText("The model no longer sees")).toBeVisible();
});

test("a prompt is a slash command, and a resource can be attached", async ({ chat, main, desktop, page }) => {
  const topic = { name: "topic", description: "", required: true };
  const prompts = [
    { name: "notes_list", description: "Lists", arguments: [] },
    { name: "notes_outline", description: "Outlines a talk", arguments: [topic] },
  ];
  chat.handle({ prompts: () => prompts });
  main.host({ server_resources: () => ({ resources: [{ name: "Groceries", uri: "note://1" }], templates: [] }) });
  await chat.open();
  await page.getByRole("button", { name: "Attach a resource" }).click();
  await page.getByRole("button", { name: "Attach Groceries" }).click();
  const box = page.getByRole("textbox", { name: "Message" });
  await box.fill("/notes");
  await expect(page.getByRole("option")).toHaveCount(2);
  await desktop.expectAccessible();
  await box.press("ArrowDown");
  await box.press("Enter");
  await page.getByLabel("topic").fill("bees");
  await page.keyboard.press("Enter");
  await expect(box).toHaveValue("");
  const attachments = [{ server: main.profile.servers[0]?.id, uri: "note://1", name: "Groceries" }];
  const prompt = { name: "notes_outline", arguments: { topic: "bees" } };
  expect(chat.calls("send")).toEqual([{ id: "c1", draft: { text: "", attachments, prompt } }]);
});

test("with no model the screen says how to get one, and leads to a first chat", async ({
  chat,
  main,
  desktop,
  page,
}) => {
  chat.endpoints = [];
  chat.handle({ find_local: () => [{ name: "Ollama", url: LOCAL.endpoint.url, models: ["qwen3:8b"] }] });
  main.host({ save_model: async () => ((chat.endpoints = [LOCAL]), await desktop.emit("changed", "models"), "m1") });
  main.profile.overview.keychain = { type: "absent" };
  await chat.open([], { setup: { endpoint: null, model: "", servers: null } });
  await expect(page.getByRole("heading", { name: "Chat needs a model" })).toBeVisible();
  await expect(page.getByText("chats last only until you quit")).toBeVisible();
  await page.getByRole("button", { name: "Look on this computer" }).click();
  await desktop.expectAccessible();
  await page.getByRole("button", { name: "Add Ollama" }).click();

  await page.getByRole("button", { name: "Choose a model" }).click();
  await page.getByRole("radio", { name: "gemma3:4b" }).check();
  await page.getByRole("checkbox").first().uncheck();
  await desktop.expectAccessible();
  await page.getByRole("button", { name: "Use", exact: true }).click();
  await expect(page.getByRole("button", { name: /gemma3:4b at Ollama/ })).toBeVisible();
  expect(chat.status.setup.servers).toEqual(main.profile.servers.slice(1).map(({ id }) => id));
});

test("a chat is renamed, found, exported and deleted", async ({ chat, main, page }) => {
  main.shell({ save_path: ({ name }) => `/tmp/${name}` });
  chat.handle({ export: () => null, delete: () => null });
  await chat.open([typed(0, "Hello")]);
  await page.getByRole("button", { name: "Rename chat" }).click();
  await page.getByLabel("Title").fill("../Porto");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: "../Porto" })).toBeVisible();
  await page.getByRole("searchbox").fill("Lisbon");
  await expect(page.getByText("No chat has all those words.")).toBeVisible();
  await page.getByRole("button", { name: "Export chat" }).click();
  await expect.poll(() => chat.calls("export")).toEqual([{ id: "c1", path: "/tmp/Porto.md" }]);
  await page.getByRole("button", { name: "Delete chat" }).click();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page).toHaveURL(/chat$/);
  expect(chat.calls("delete")).toEqual([{ id: "c1" }]);
});
