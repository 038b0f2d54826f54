<script lang="ts">
  import BellRing from "@lucide/svelte/icons/bell-ring";
  import Pause from "@lucide/svelte/icons/pause";
  import Play from "@lucide/svelte/icons/play";
  import { host, shell } from "../lib/host";
  import { needsAttention } from "../servers/health";
  import Action from "./Action.svelte";
  import { href } from "./route.svelte";
  import { SCREENS, type Screen } from "./screens";
  import { overview, servers } from "./state.svelte";

  const { current }: { current: Screen } = $props();
  const paused: boolean = $derived(overview.value?.paused ?? false);
  const waiting: number = $derived(overview.value?.waiting ?? 0);
  const troubled: number = $derived(servers.value?.filter(needsAttention).length ?? 0);
  const pauseWords: string = $derived(paused ? "Resume everything" : "Pause everything");
</script>

<nav aria-label="Screens">
  <ul>
    {#each SCREENS as screen (screen.name)}
      <li>
        <a href={href(screen.name)} title={screen.label} aria-current={screen === current ? "page" : undefined}>
          <screen.icon aria-hidden={true} />
          <span class="words">{screen.label}</span>
          {#if screen.name === "servers" && troubled > 0}
            <span class="count">{troubled}<span class="visually-hidden">&nbsp;to look at</span></span>
          {/if}
        </a>
      </li>
    {/each}
  </ul>
  <div class="foot">
    <div role="status">
      {#if waiting > 0}
        <Action variant="primary" icon={BellRing} title="Show the pop-up" run={() => shell("show_popup")}>
          <span class="words">{waiting} waiting for you</span>
        </Action>
      {/if}
    </div>
    <Action icon={paused ? Play : Pause} title={pauseWords} run={() => host("set_paused", { paused: !paused })}>
      <span class="words">{pauseWords}</span>
    </Action>
  </div>
</nav>

<style>
  nav {
    position: relative;
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 0.75rem;
    justify-content: space-between;
    width: 13.5rem;
    padding: 1rem 0.6rem 0.75rem;
    overflow: hidden auto;
    border-right: 1px solid var(--border);
    background: var(--sunken);
    -webkit-user-select: none;
    user-select: none;
  }
  ul,
  .foot,
  .foot div {
    display: grid;
    gap: 0.15rem;
    padding: 0;
    list-style: none;
  }
  .foot {
    gap: 0.4rem;
  }
  .foot :global(button) {
    padding-inline: 0;
  }
  a {
    position: relative;
    display: flex;
    gap: 0.65rem;
    align-items: center;
    min-height: 2.3rem;
    padding: 0 0.65rem;
    border-radius: var(--radius);
    color: var(--muted);
    font-weight: 500;
    text-decoration: none;
  }
  a:hover {
    color: var(--text);
  }
  a[aria-current] {
    background: var(--surface);
    color: var(--accent);
    font-weight: 600;
    box-shadow: 0 0 0 1px var(--border);
  }
  .count {
    margin-left: auto;
    padding: 0 0.45em;
    border-radius: 1em;
    background: var(--warning);
    color: var(--surface);
    font-size: 0.8rem;
  }
  @media (max-width: 720px) {
    nav {
      width: 3.3rem;
      padding: 0.5rem 0.4rem;
    }
    .words {
      position: absolute;
      width: 1px;
      overflow: hidden;
      clip-path: inset(50%);
      white-space: nowrap;
    }
    .count {
      position: absolute;
      top: -0.2rem;
      right: -0.2rem;
    }
  }
</style>
