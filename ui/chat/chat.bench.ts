// `npm run bench`: the page's own CPU time to open a chat of 2,000 messages, and to show streamed text in it.
import { reply, RICH, test, typed } from "./test/screen";

test("opening a long chat and streaming into it", async ({ chat, main, page }) => {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  async function cost(work: () => Promise<unknown>, settleMs: number): Promise<number> {
    const busy = async () =>
      (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN;
    const before = await busy();
    await work();
    await page.waitForTimeout(settleMs);
    return Math.round(1000 * ((await busy()) - before));
  }

  const messages = Array.from({ length: 2000 }, (_, index) => (index % 2 ? reply(index, RICH) : typed(index, "Go on")));
  const opens: number[] = [];
  for (let round = 0; round < 5; round++) {
    await cost(() => main.open("settings"), 500);
    opens.push(await cost(() => chat.open(messages), 1500));
  }
  await chat.update({ running: true });
  await chat.add(reply(2000, ""));
  const updates: number[] = [];
  for (const text of `${RICH}\n\n`.repeat(10).match(/.{1,40}/gs) ?? []) {
    updates.push(await cost(() => chat.emit({ type: "text", text }), 30));
  }
  const spread = (times: number[]) => ({
    "median ms": [...times].sort((a, b) => a - b)[times.length >> 1],
    "most ms": Math.max(...times),
  });
  console.table({ open: spread(opens), update: spread(updates) });
});
