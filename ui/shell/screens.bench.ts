// `npm run bench`: the page's own CPU time to open each screen of a huge profile. The host's time is not in it.
import { huge } from "./test/profiles";
import { test } from "./test/window";

const ROUTES = ["home", "activity", "grants", "servers", "servers/mail/tools", "apps", "runner", "settings"];
const ROUNDS = 5;

test("opening each screen", async ({ main, page }) => {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  async function busyMs(): Promise<number> {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
  }

  await main.open("settings", huge());
  await page.getByText("Strict mode").waitFor();
  const times = new Map<string, number[]>(ROUTES.map((route) => [route, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [route, samples] of times) {
      const before = await busyMs();
      await page.evaluate((route) => (location.hash = `#/${route}`), route);
      // An idle page uses no CPU, whereas polling it would.
      await page.waitForTimeout(1000);
      samples.push(Math.round((await busyMs()) - before));
    }
  }
  const median = (samples: number[]) => [...samples].sort((a, b) => a - b)[ROUNDS >> 1];
  console.table(
    [...times].map(([screen, samples]) => ({ screen, "first ms": samples[0], "median ms": median(samples) })),
  );
});
