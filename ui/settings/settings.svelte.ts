import type { PublicSource, Settings } from "../lib/generated/host";
import { host } from "../lib/host";
import { Live } from "../lib/live.svelte";

function same(one: PublicSource, other: PublicSource): boolean {
  return one.server === other.server && one.place === other.place;
}

/** The user's settings, live. */
export class UserSettings extends Live<Settings> {
  constructor() {
    super(() => host("settings"), ["overview"]);
  }

  /** Changes some of them. The rest is read afresh, since the pop-up changes settings too. */
  async change(edit: (settings: Settings) => Partial<Settings>): Promise<void> {
    const current = await host("settings");
    await host("set_settings", { settings: { ...current, ...edit(current) } });
    this.reload();
  }

  isPublic(source: PublicSource): boolean {
    return this.value?.publicSources.some((other) => same(other, source)) ?? false;
  }

  setPublic(source: PublicSource, on: boolean): Promise<void> {
    return this.change(({ publicSources }) => ({
      publicSources: [...publicSources.filter((other) => !same(other, source)), ...(on ? [source] : [])],
    }));
  }
}
