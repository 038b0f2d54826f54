import { count } from "../lib/format";
import type { GrantFilter } from "../lib/generated/host";
import { host } from "../lib/host";
import { messages } from "../shell/messages.svelte";

export const EVERY_GRANT: GrantFilter = { search: "", recipient: null, ids: null, unused: false };

/** Revokes the matching grants and tells the user. */
export async function revoke(filter: Partial<GrantFilter>): Promise<void> {
  const revoked = await host("revoke", { filter: { ...EVERY_GRANT, ...filter } });
  if (revoked === 0) messages.say("Nothing was left to revoke.", "info");
  else messages.say(`Revoked ${count(revoked, "grant")}. It holds from the next request.`);
}
