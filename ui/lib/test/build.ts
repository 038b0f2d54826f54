import { build } from "vite";

/** The tests run against the bundle that ships. */
export default async function (): Promise<void> {
  await build({ logLevel: "warn" });
}
