import { build } from "vite";

/** Apart from `dist`, which Cargo may be reading. */
export const BUNDLE = "test-results/bundle";

/** The tests run against the same bundle that ships. */
export default async function (): Promise<void> {
  await build({ logLevel: "warn", build: { outDir: BUNDLE } });
}
