// What every screen needs from the host, loaded once for the window.
import type { AppView, Overview, ServerView } from "../lib/generated/host";
import { host } from "../lib/host";
import { Live } from "../lib/live.svelte";

function lasting<T>(make: () => T): T {
  let made!: T;
  $effect.root(() => void (made = make()));
  return made;
}

export const overview: Live<Overview> = lasting(() => new Live(() => host("overview"), ["overview", "asks"]));
export const servers: Live<ServerView[]> = lasting(() => new Live(() => host("servers"), ["servers", "overview"]));
export const apps: Live<AppView[]> = lasting(() => new Live(() => host("apps"), ["apps", "servers", "overview"]));
