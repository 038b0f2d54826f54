<script lang="ts">
  import { events } from "../lib/ipc";
  import Loaded from "../lib/Loaded.svelte";
  import Banners from "./Banners.svelte";
  import Messages from "./Messages.svelte";
  import { go, route } from "./route.svelte";
  import { SCREENS, type Screen } from "./screens";
  import Sidebar from "./Sidebar.svelte";
  import { overview } from "./state.svelte";

  const screen: Screen = $derived(SCREENS.find(({ name }) => name === route.screen) ?? SCREENS[0]);
  const place: string = $derived(`${screen.name}/${route.parts[0] ?? ""}`);

  events<string>("navigate").on(go);

  /** On each new page, reading and tabbing start from its top. */
  function arrive(content: HTMLElement): void {
    void place;
    content.scrollTo(0, 0);
    if (!content.contains(document.activeElement)) content.focus();
  }

  function shortcut(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.key !== "f") return;
    event.preventDefault();
    document.querySelector<HTMLElement>("input[type=search]")?.focus();
  }
</script>

<svelte:window onkeydown={shortcut} />

<div class="window">
  <Sidebar current={screen} />
  <main tabindex="-1" {@attach arrive}>
    <Loaded live={overview}>
      {#snippet children(value)}
        <div class="banners stack tight"><Banners overview={value} /></div>
        <div class="screen"><screen.component /></div>
      {/snippet}
    </Loaded>
  </main>
</div>
<Messages />

<style>
  .window {
    display: flex;
    height: 100%;
  }
  main {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    overflow-y: auto;
  }
  .banners:has(:global(*)) {
    padding: 0.75rem clamp(0.6rem, 2.4vw, 1.75rem) 0;
  }
  .screen {
    flex: 1;
    min-height: 0;
  }
</style>
