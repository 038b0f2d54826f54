import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const chromium: string | undefined = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

export default defineConfig({
  projects: [
    { name: "test", testMatch: "**/*.test.ts" },
    { name: "bench", testMatch: "**/*.bench.ts" },
  ],
  globalSetup: "./lib/test/build.ts",
  workers: 1,
  reporter: "list",
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: { executablePath: chromium },
    viewport: { width: 1100, height: 740 },
    locale: "en-GB",
    timezoneId: "UTC",
    reducedMotion: "reduce",
  },
});
